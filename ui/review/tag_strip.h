// The current record's tags and notes. Hidden while it has none. UI thread only.
#pragma once

#include "ui/document/fwd.h"

class QWidget;

namespace rs {

QWidget* makeTagStrip(const Document& document, const CurrentRecord& current);

}  // namespace rs
