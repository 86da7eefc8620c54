// A sentence with a mark, on how some work stands or what came of it. UI thread only.
#pragma once

#include <QLabel>

#include "ui/document/user_task.h"

namespace rs {

class Remark : public QWidget {
  Q_OBJECT

 public:
  /// Follows `task`. `name` is that of its label.
  Remark(const char* name, const UserTask& task);

  /// Tells by itself when `task` starts, fails or is cancelled.
  void follow(const UserTask& task);

  /// An empty icon leaves the text unmarked.
  void say(const QString& text, const QIcon& mark = {});

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLabel* text_;
  QIcon mark_;
};

}  // namespace rs
