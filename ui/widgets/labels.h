// Labels that show text as text, whatever it holds, and the names that widgets go by. UI thread only.
#pragma once

#include <QLabel>

namespace rs {

/// Returns `widget`. Tests find it by `objectName`, and screen readers say `accessibleName`.
template <class Widget>
Widget* named(Widget* widget, const QString& objectName, const QString& accessibleName = {}) {
  widget->setObjectName(objectName);
  if (!accessibleName.isEmpty()) widget->setAccessibleName(accessibleName);
  return widget;
}

/// Wraps, and can be selected and copied. For text from a dataset, which is shown as it is.
QLabel* dataLabel(const QString& text = {});
/// The same for our own sentences, whose names in backticks are drawn as code.
QLabel* plainLabel(const QString& text = {});
/// One line of such a sentence, in the painter's font and pen.
void drawSentence(QPainter& painter, const QRect& area, const QString& text, Qt::TextElideMode mode = Qt::ElideRight);
/// A caption or a minor note.
QLabel* mutedLabel(const QString& text = {});
/// Placeholder text for an empty pane.
QLabel* placeholderLabel(const QString& text = {});
/// Holds a page of labels that may be taller than its pane.
QWidget* scrolling(QWidget* page);

/// One line that is elided instead of widening its window, and then has its text as a tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(Qt::TextElideMode mode = Qt::ElideRight);

  [[nodiscard]] QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  Qt::TextElideMode mode_;
};

}  // namespace rs
