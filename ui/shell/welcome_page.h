// What the window shows with no dataset: a drop target, the ways to open one, and the recent ones. UI thread only.
#pragma once

#include <QLabel>
#include <QTreeWidget>

#include "ui/shell/opening.h"
#include "ui/widgets/labels.h"

namespace rs {

class WelcomePage : public QWidget {
 public:
  /// Each of `ways` gets a button.
  WelcomePage(Opening& opening, const QList<QAction*>& ways);

 protected:
  void showEvent(QShowEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QTreeWidget* recent_ = named(new QTreeWidget, "recentList", "Recent datasets");
  std::vector<DatasetNames> datasets_;
};

}  // namespace rs
