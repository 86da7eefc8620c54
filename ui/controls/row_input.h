// What clicks and keys do to the shared selection, the same in a table and in a grid. UI thread only.
#pragma once

#include <QKeyEvent>
#include <cstdint>

#include "ui/document/browsing.h"

namespace rs {

Browsing::Choice choiceForClick(Qt::KeyboardModifiers modifiers);

/// For a view with `across` rows on each line and `lines` on a page. False if the key is not one of ours.
bool moveByKey(Browsing& browsing, const QKeyEvent& event, std::int64_t across, std::int64_t lines);

}  // namespace rs
