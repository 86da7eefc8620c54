// Says that the list is narrowed and to what, and offers the way out. Hidden otherwise. UI thread only.
#pragma once

#include <QWidget>

#include "ui/document/workspace.h"

namespace rs {

class ScopeBar : public QWidget {
  Q_OBJECT

 public:
  explicit ScopeBar(Workspace& workspace);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace rs
