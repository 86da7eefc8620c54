// A long run of numbers, summarised so that any stretch of it can be drawn at once. Making one reads every value, so
// is not for the UI thread; after that it is immutable and usable on any.
#pragma once

#include <QString>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/base/array.h"

namespace rs {

class Trace {
 public:
  /// Of finite values. Empty if there are none.
  struct Extent {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    [[nodiscard]] bool empty() const { return low > high; }
    void add(const Extent& other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  };

  /// Column `column` of the array, taken as rows of `columns` values.
  Trace(QString name, std::shared_ptr<const Array> array, std::size_t column = 0, std::size_t columns = 1);

  [[nodiscard]] const QString& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double at(std::size_t index) const { return array_->number(index * columns_ + column_); }
  /// The exact value.
  [[nodiscard]] QString textAt(std::size_t index) const;
  [[nodiscard]] Extent extent(std::size_t begin, std::size_t end) const;
  /// How many values are NaN or infinite.
  [[nodiscard]] std::size_t notFinite() const { return notFinite_; }

 private:
  static constexpr std::size_t kFanOut = 8;

  QString name_;
  std::shared_ptr<const Array> array_;
  std::size_t column_;
  std::size_t columns_;
  std::size_t size_;
  std::size_t notFinite_ = 0;
  /// Each entry covers `kFanOut` of the level before; those of the first level cover values.
  std::vector<std::vector<Extent>> levels_;
};

using Traces = std::vector<std::shared_ptr<const Trace>>;

}  // namespace rs
