// A label with an icon, for the progress or outcome of a task. UI thread only.
#pragma once

#include <QLabel>

#include "ui/document/user_task.h"
#include "ui/widgets/labels.h"

namespace rs {

class TaskStatus : public QWidget {
 public:
  /// Follows `task`. `name` is that of its label.
  TaskStatus(const char* name, const UserTask& task);

  /// Updates itself when `task` starts, fails or is cancelled.
  void follow(const UserTask& task);

  /// An empty icon leaves the text unmarked.
  void say(const QString& text, const QIcon& mark = {});

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLabel* text_ = plainLabel();
  QIcon mark_;
};

}  // namespace rs
