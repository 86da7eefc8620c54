#include "core/repair/draft.h"

#include <cmath>

#include "core/example/example_edit.h"
#include "core/spec/spec.h"

namespace rs {

void Draft::moveTo(const Record& record) {
  record_ = record;
  example_.moveTo(record.payload);
  edits_ = 0;
  dropped = false;
}

void Draft::replace(std::string payload) {
  edited_ = std::move(payload);
  record_.payload = edited_;
  example_.moveTo(edited_);
  ++edits_;
}

void Draft::set(Bytes key, const Array& values) {
  if (const Feature* feature = example_->find(key); feature != nullptr && feature->type != FeatureType::None) {
    const Array before = feature->toArray();
    if (before.dtype == values.dtype && before.data == values.data && before.strings == values.strings) return;
  }
  replace(withValues(record_.payload, key, values));
}

bool Draft::keepObjects(std::span<const ParallelList> lists, const std::vector<bool>& kept) {
  std::vector<std::pair<Bytes, Array>> shortened;
  for (const ParallelList& list : lists) {
    const Feature* feature = example_->find(list.key);
    if (feature == nullptr || feature->count == 0) continue;
    if (feature->count != kept.size() * list.stride) return false;
    Values rest;
    for (std::size_t place = 0; const Scalar& value : valuesIn(*feature)) {
      if (kept[place++ / list.stride]) rest.push_back(value);
    }
    shortened.emplace_back(list.key, castValues(rest, feature->type, true).value_or(Array()));
  }
  for (const auto& [key, values] : shortened) set(key, values);
  return true;
}

std::optional<Array> castValues(const Values& values, FeatureType type, bool rounds) {
  Array array{dtypeOf(type), {std::ssize(values)}};
  for (const Scalar& value : values) {
    const auto number = numberOf(value);
    if (!hasValue(value) || number.has_value() == (type == FeatureType::Binary)) return std::nullopt;
    if (!number) {
      array.strings.emplace_back(std::get<Bytes>(value));
    } else if (type == FeatureType::Int64) {
      if (std::trunc(*number) != *number || *number < INT64_MIN || *number > INT64_MAX) return std::nullopt;
      appendRaw(array.data, static_cast<std::int64_t>(*number));
    } else {
      const auto real = static_cast<float>(*number);
      if (std::isfinite(*number) && real != *number && (!rounds || wholeOf(value) || std::isinf(real)))
        return std::nullopt;
      appendRaw(array.data, real);
    }
  }
  return array;
}

}  // namespace rs
