// A vertical scroll bar over any number of lines. Qt's own counts in 32 bits. UI thread only.
#pragma once

#include <QScrollBar>
#include <cstdint>

class QWheelEvent;

namespace rs {

/// Steps, pages and the wheel move by exact lines; only dragging the handle is scaled.
class LongScrollBar : public QScrollBar {
  Q_OBJECT

 public:
  LongScrollBar();

  void setLines(std::uint64_t total, std::uint64_t visible);
  [[nodiscard]] std::uint64_t top() const { return top_; }
  void setTop(std::uint64_t line);
  void scrollBy(std::int64_t lines);
  /// Scrolls as little as shows the line, or centres it if it is far away.
  void reveal(std::uint64_t line);
  /// For a view to pass on its wheel events.
  void turnWheel(const QWheelEvent& event, int linesPerNotch = 3);

 signals:
  void topChanged();

 protected:
  void wheelEvent(QWheelEvent* event) override { turnWheel(*event); }

 private:
  void onAction(int action);
  [[nodiscard]] int handleAt(std::uint64_t line) const;

  std::uint64_t top_ = 0;
  std::uint64_t lastTop_ = 0;
  std::uint64_t visible_ = 1;
  int wheelRemainder_ = 0;
};

}  // namespace rs
