#include "ui/widgets/remark.h"

#include <QHBoxLayout>
#include <QPainter>

#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"

namespace rs {

Remark::Remark(const char* name, const Errand& errand) : text_(plainLabel()) {
  text_->setObjectName(name);
  setLayout(new QHBoxLayout);
  layout()->addWidget(text_);
  say({});
  follow(errand);
}

void Remark::follow(const Errand& errand) {
  connect(&errand, &Errand::started, this, [this, &errand] { say(errand.title() + "…"); });
  connect(&errand, &Errand::cancelled, this, [this] { say("Cancelled."); });
  connect(&errand, &Errand::failed, this, [this](const QString& why) { say(why, severityIcon(Severity::Error)); });
}

void Remark::say(const QString& text, const QIcon& mark) {
  constexpr qsizetype kLongest = 600;
  text_->setText(text.size() > kLongest ? text.left(kLongest) + "…" : text);
  mark_ = mark;
  layout()->setContentsMargins(mark.isNull() ? 0 : 24, 0, 0, 0);
  update();
}

void Remark::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  mark_.paint(&painter, QRect(0, height() / 2 - 9, 18, 18));
}

}  // namespace rs
