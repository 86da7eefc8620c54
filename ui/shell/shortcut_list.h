// The list of keyboard shortcuts. UI thread only.
#pragma once

#include <QMainWindow>

namespace rs {

/// Read from the window's own actions, so it is never out of date.
void showShortcuts(QMainWindow& window);

}  // namespace rs
