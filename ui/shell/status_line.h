// The status bar: what the dataset is, what is selected, and any long work with its Cancel. UI thread only.
#pragma once

#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>
#include <QTimer>
#include <functional>
#include <optional>

#include "ui/document/fwd.h"
#include "ui/widgets/labels.h"

namespace rs {

struct Workspace;

class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  StatusLine(Workspace& workspace, QList<UserTask*> tasks);

  [[nodiscard]] QString summary() const { return summary_->text(); }

 private:
  struct Work {
    QString title;
    /// From 0 to 1; nothing while it is not known.
    std::optional<double> share;
    std::function<void()> cancel;
  };

  void refresh();
  void describeFiles();
  void showFetched();
  /// The one that the user is most likely waiting for.
  [[nodiscard]] std::optional<Work> currentWork() const;

  Workspace& workspace_;
  QList<UserTask*> tasks_;
  QString files_;
  ElidedLabel* summary_ = new ElidedLabel;
  QLabel* work_ = new QLabel;
  QLabel* fetched_ = named(new QLabel, "fetched");
  QTimer fetchedTimer_;
  QProgressBar* progress_ = new QProgressBar;
  QPushButton* cancel_ = named(new QPushButton("Cancel"), "cancel");
};

}  // namespace rs
