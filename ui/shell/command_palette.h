// Finds any of the window's actions by its words, and performs it. UI thread only.
#pragma once

#include <QMainWindow>

namespace rs {

void showCommandPalette(QMainWindow& window);

}  // namespace rs
