#include "ui/widgets/long_scroll_bar.h"

#include <QWheelEvent>
#include <algorithm>

namespace rs {
namespace {

constexpr std::uint64_t kHandleSteps = 1 << 24;

std::uint64_t scaledBy(std::uint64_t value, std::uint64_t numerator, std::uint64_t denominator) {
  return denominator == 0 ? 0 : static_cast<std::uint64_t>(__uint128_t{value} * numerator / denominator);
}

}  // namespace

LongScrollBar::LongScrollBar() : QScrollBar(Qt::Vertical) {
  setRange(0, 0);
  connect(this, &QScrollBar::actionTriggered, this, &LongScrollBar::onAction);
}

void LongScrollBar::setLines(std::uint64_t total, std::uint64_t visible) {
  visible_ = std::max<std::uint64_t>(visible, 1);
  lastTop_ = total - std::min(total, visible_);
  setMaximum(static_cast<int>(std::min(lastTop_, kHandleSteps)));
  setPageStep(std::max(1, handleAt(visible_)));
  setTop(top_);
}

int LongScrollBar::handleAt(std::uint64_t line) const {
  return static_cast<int>(scaledBy(line, maximum(), lastTop_));
}

void LongScrollBar::setTop(std::uint64_t line) {
  line = std::min(line, lastTop_);
  if (!isSliderDown()) setValue(handleAt(line));
  if (line == top_) return;
  top_ = line;
  emit topChanged();
}

void LongScrollBar::scrollBy(std::int64_t lines) {
  setTop(lines >= 0 ? top_ + lines : top_ - std::min<std::uint64_t>(top_, -lines));
}

void LongScrollBar::reveal(std::uint64_t line) {
  if (line + visible_ < top_ || line >= top_ + 2 * visible_) {
    setTop(line - std::min(line, visible_ / 2));
  } else if (line < top_) {
    setTop(line);
  } else if (line >= top_ + visible_) {
    setTop(line + 1 - visible_);
  }
}

void LongScrollBar::turnWheel(const QWheelEvent& event, int linesPerNotch) {
  constexpr int kNotch = QWheelEvent::DefaultDeltasPerStep;
  wheelRemainder_ += event.angleDelta().y() * linesPerNotch;
  scrollBy(-wheelRemainder_ / kNotch);
  wheelRemainder_ %= kNotch;
}

void LongScrollBar::onAction(int action) {
  const auto page = static_cast<std::int64_t>(visible_);
  switch (action) {
    case SliderSingleStepAdd: return scrollBy(1);
    case SliderSingleStepSub: return scrollBy(-1);
    case SliderPageStepAdd: return scrollBy(page);
    case SliderPageStepSub: return scrollBy(-page);
    default: return setTop(scaledBy(sliderPosition(), lastTop_, maximum()));
  }
}

}  // namespace rs

#include "moc_long_scroll_bar.cpp"
