// Labels that show text as text, whatever it holds. UI thread only.
#pragma once

#include <QLabel>

namespace rs {

/// Wraps, and can be selected and copied.
QLabel* plainLabel(const QString& text = {});
/// A caption or a minor note.
QLabel* mutedLabel(const QString& text = {});
/// Placeholder text for an empty pane.
QLabel* placeholderLabel(const QString& text = {});
/// Holds a page of labels that may be taller than its pane.
QWidget* scrolling(QWidget* page);

/// One line that is elided instead of widening its window, and then has its text as a tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(Qt::TextElideMode mode = Qt::ElideRight, QWidget* parent = nullptr);

  [[nodiscard]] QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  Qt::TextElideMode mode_;
};

}  // namespace rs
