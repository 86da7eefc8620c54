#include "ui/widgets/labels.h"

#include <QEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollArea>
#include <QSyntaxHighlighter>
#include <QTextDocument>

#include "ui/document/strings.h"

namespace rs {

namespace {

/// Shows on either palette.
QColor codeGround() {
  return {128, 128, 128, 48};
}

/// The backticks stay in the text, for a copy, and are drawn as the padding.
class CodeMarker final : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& text) override {
    static const QRegularExpression kName("`[^`]+`");
    QTextCharFormat name;
    name.setBackground(codeGround());
    QTextCharFormat padding = name;
    padding.setForeground(Qt::transparent);
    padding.setFontLetterSpacing(50);
    for (const QRegularExpressionMatch& match : kName.globalMatch(text)) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()), padding);
      setFormat(static_cast<int>(match.capturedStart()) + 1, static_cast<int>(match.capturedLength()) - 2, name);
    }
  }
};

}  // namespace

void drawSentence(QPainter& painter, const QRect& area, const QString& text, Qt::TextElideMode mode) {
  constexpr int kPadding = 2;
  const QFontMetrics metrics = painter.fontMetrics();
  QRect rest = area;
  bool isCode = false;
  for (const QString& part : metrics.elidedText(text, mode, area.width()).split('`')) {
    const int width = metrics.horizontalAdvance(part) + (isCode ? 2 * kPadding : 0);
    if (isCode)
      painter.fillRect(rest.left(), rest.center().y() - metrics.height() / 2 + 1, width, metrics.height(),
                       codeGround());
    painter.drawText(rest.adjusted(isCode ? kPadding : 0, 0, 0, 0), Qt::AlignVCenter, part);
    rest.setLeft(rest.left() + width);
    isCode = !isCode;
  }
}

QLabel* plainLabel(const QString& text) {
  QLabel* label = dataLabel(text);
  // A label that can be selected lays its text out in a document.
  if (auto* document = label->findChild<QTextDocument*>()) (new CodeMarker(document))->rehighlight();
  return label;
}

QLabel* dataLabel(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  // Qt gives it a document only once it has had some text.
  label->setText(" ");
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setText(text);
  label->setWordWrap(true);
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
  if (text().count('`') >= 2 && text().count('`') % 2 == 0 && alignment().testFlag(Qt::AlignLeft))
    return drawSentence(painter, contentsRect(), text(), mode_);
  painter.drawText(contentsRect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), mode_, contentsRect().width()));
}

}  // namespace rs
