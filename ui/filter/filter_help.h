// What the window says about filters: a short guide, and what is wrong with one. UI thread only.
#pragma once

#include <QWidget>

#include "core/query/filter.h"

namespace rs {

/// Pops up under `anchor`, until a click elsewhere or Esc.
void showFilterHelp(QWidget& anchor);

/// The place, then the message.
QString filterErrorText(std::string_view filter, const ExpressionError& error);

}  // namespace rs
