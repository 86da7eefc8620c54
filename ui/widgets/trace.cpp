#include "ui/widgets/trace.h"

#include "ui/document/strings.h"

namespace rs {

Trace::Trace(QString name, std::shared_ptr<const Array> array, std::size_t column, std::size_t columns)
    : name_(std::move(name)),
      array_(std::move(array)),
      column_(column),
      columns_(columns),
      size_(array_->size() / columns) {
  std::vector<Extent> level(size_ / kFanOut + 1);
  for (std::size_t index = 0; index < size_; ++index) {
    if (const double value = at(index); std::isfinite(value)) {
      level[index / kFanOut].add({value, value});
    } else {
      ++notFinite_;
    }
  }
  while (level.size() > 1) {
    std::vector<Extent> above(level.size() / kFanOut + 1);
    for (std::size_t index = 0; index < level.size(); ++index) above[index / kFanOut].add(level[index]);
    levels_.push_back(std::exchange(level, std::move(above)));
  }
}

QString Trace::textAt(std::size_t index) const {
  return qt(array_->text(index * columns_ + column_));
}

Trace::Extent Trace::extent(std::size_t begin, std::size_t end) const {
  Extent found;
  const auto take = [&](std::size_t height, std::size_t index) {
    if (height > 0) return found.add(levels_[height - 1][index]);
    if (const double value = at(index); std::isfinite(value)) found.add({value, value});
  };
  end = std::min(end, size_);
  // Each level covers the unaligned ends, and the level above covers the rest.
  for (std::size_t height = 0; begin < end; ++height, begin /= kFanOut, end /= kFanOut) {
    while (begin < end && begin % kFanOut != 0) take(height, begin++);
    while (begin < end && end % kFanOut != 0) take(height, --end);
  }
  return found;
}

}  // namespace rs
