#include "ui/controls/task_status.h"

#include <QPainter>

#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {

TaskStatus::TaskStatus(const char* name, const UserTask& task) {
  text_->setObjectName(name);
  setLayout(hbox({text_}));
  say({});
  follow(task);
}

void TaskStatus::follow(const UserTask& task) {
  connect(&task, &UserTask::started, this, [this, &task] { say(task.title() + "…"); });
  connect(&task, &UserTask::cancelled, this, [this] { say("Cancelled."); });
  connect(&task, &UserTask::failed, this, [this](const QString& why) { say(why, severityIcon(Severity::Error)); });
}

void TaskStatus::say(const QString& text, const QIcon& mark) {
  constexpr qsizetype kMaxLength = 600;
  text_->setText(text.size() > kMaxLength ? text.left(kMaxLength) + "…" : text);
  mark_ = mark;
  layout()->setContentsMargins(mark.isNull() ? 0 : 24, 0, 0, 0);
  update();
}

void TaskStatus::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  mark_.paint(&painter, QRect(0, height() / 2 - 9, 18, 18));
}

}  // namespace rs
