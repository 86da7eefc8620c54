#include "core/model/run/batch_groups.h"

#include <algorithm>
#include <cmath>

namespace rs {
namespace {

bool nearlyEqual(const Array& one, const Array& other) {
  if (one == other) return true;
  if (one.shape != other.shape || one.dtype != other.dtype || !isFloating(one.dtype)) return false;
  const double precision = dtypeSize(one.dtype) == 2 ? 3e-2 : 1e-4;
  // A small value may be the difference of large ones, and have their rounding error.
  double scale = 0.1;
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (std::isfinite(one.number(i))) scale = std::max(scale, std::abs(one.number(i)));
  }
  for (std::size_t i = 0; i < one.size(); ++i) {
    const double first = one.number(i);
    const double second = other.number(i);
    const bool same = first == second || (std::isnan(first) && std::isnan(second));
    if (!same && !(std::abs(first - second) <= precision * scale)) return false;
  }
  return true;
}

}  // namespace

Shape batchKeyOf(const Example& example, std::span<const std::string> keys, std::span<const Array> values) {
  Shape sizes;
  for (const std::string& key : keys) {
    const Feature* feature = example.find(key);
    sizes.push_back(feature != nullptr ? feature->count : 0);
    const FeatureList* list = example.findList(key);
    sizes.push_back(list != nullptr ? std::ssize(list->steps) : 0);
    if (list == nullptr) continue;
    for (const Feature& step : list->steps) sizes.push_back(step.count);
  }
  for (const Array& value : values) {
    sizes.push_back(std::ssize(value.shape));
    sizes.insert(sizes.end(), value.shape.begin(), value.shape.end());
  }
  return sizes;
}

bool sameOutputs(std::span<const NamedArray> one, std::span<const NamedArray> other) {
  return std::ranges::equal(one, other, nearlyEqual, &NamedArray::value, &NamedArray::value);
}

}  // namespace rs
