// The right-hand side of the window: the current record as a tree, a picture, a plot, text and bytes. UI thread only.
#pragma once

#include <QWidget>

#include "ui/document/workspace.h"

namespace rs {

class Inspector : public QWidget {
  Q_OBJECT

 public:
  explicit Inspector(Workspace& /*workspace*/) {}
};

}  // namespace rs
