#include "ui/widgets/labels.h"

#include <QEvent>
#include <QPainter>
#include <QScrollArea>

#include "ui/document/strings.h"

namespace rs {

QLabel* plainLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A long path cannot wrap, and must not widen the window.
  label->setMinimumWidth(1);
  return label;
}

QLabel* mutedLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QLabel* placeholderLabel(const QString& text) {
  QLabel* label = plainLabel(text);
  label->setAlignment(Qt::AlignCenter);
  label->setMargin(16);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QWidget* scrolling(QWidget* page) {
  auto* area = new QScrollArea;
  area->setWidget(page);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  return area;
}

ElidedLabel::ElidedLabel(Qt::TextElideMode mode) : mode_(mode) {
  setTextFormat(Qt::PlainText);
}

bool ElidedLabel::event(QEvent* event) {
  if (event->type() == QEvent::ToolTip) setToolTip(sizeHint().width() > width() ? tooltip(text()) : QString());
  return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setPen(palette().color(foregroundRole()));
  painter.drawText(contentsRect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), mode_, contentsRect().width()));
}

}  // namespace rs
