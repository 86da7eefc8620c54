// The order in which Tab visits a window's controls. UI thread only.
#pragma once

#include <QWidget>

namespace rs {

/// Moves the focus on or back in reading order. Qt's own order is that of construction, and loops
/// within a panel that has a focus proxy.
bool focusNeighbour(QWidget& window, bool next);

}  // namespace rs
