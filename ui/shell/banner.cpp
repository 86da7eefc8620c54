#include "ui/shell/banner.h"

#include <QPainter>
#include <QToolButton>

#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

Banner::Banner(const char* name) {
  setObjectName(name);
  auto* close = new QToolButton;
  close->setAutoRaise(true);
  close->setDefaultAction(makeAction(this, "dismiss", "Dismiss", "close", {}, [this] { hide(); }));
  setLayout(hbox({{text_, 1}, offer_, other_, close}, {36, 4, 4, 4}, 6));
  connect(offer_, &QPushButton::clicked, this, [this] {
    // A copy, since the call may replace the banner's message.
    const std::function<void()> accept = accept_;
    accept();
  });
  hide();
}

void Banner::say(Severity severity, const QString& text, const QString& offer, std::function<void()> accept) {
  constexpr qsizetype kMaxLength = 900;
  severity_ = severity;
  text_->setText(text.size() > kMaxLength ? text.left(kMaxLength) + "…" : text);
  setAccessibleName(text_->text());
  offer_->setText(offer);
  offer_->setVisible(!offer.isEmpty());
  other_->hide();
  accept_ = std::move(accept);
  show();
  update();
}

void Banner::alsoOffer(QAction* action) {
  other_->setObjectName(action->objectName());
  other_->setText(action->text().remove('&'));
  other_->disconnect(SIGNAL(clicked(bool)));
  connect(other_, &QPushButton::clicked, action, &QAction::trigger);
  other_->show();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), tinted(severityColour(severity_)));
  severityIcon(severity_).paint(&painter, QRect(10, height() / 2 - 9, 18, 18));
}

}  // namespace rs

#include "moc_banner.cpp"
