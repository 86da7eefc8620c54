// Shows the installed manual. UI thread only.
#pragma once

#include <QWidget>

namespace rs {

void showManual(QWidget& window);

}  // namespace rs
