#include "core/example/value_place.h"

#include <fmt/format.h>

namespace rs {

std::string ValuePlace::text() const {
  if (step && value) return fmt::format("step {}, value {}", *step, *value);
  return step ? fmt::format("step {}", *step) : value ? fmt::format("value {}", *value) : "";
}

ValuePlace placeOf(const Example& example, const Feature& feature, Bytes value) {
  ValuePlace place;
  if (const FeatureList* list = example.findList(feature.key)) {
    // By their bytes, since the feature may have been parsed on its own.
    const auto step =
        std::ranges::find(list->steps, feature.span.data(), [](const Feature& each) { return each.span.data(); });
    if (step != list->steps.end()) place.step = step - list->steps.begin();
  }
  std::size_t index = 0;
  feature.forEachString([&](Bytes each) {
    if (feature.count > 1 && each.data() == value.data()) place.value = index;
    ++index;
  });
  return place;
}

void ValuePlaces::add(std::uint64_t record, const ValuePlace& place) {
  if (!place.empty()) places_.try_emplace(record, place);
  if (places_.size() > kMaxRecords) places_.erase(std::prev(places_.end()));
}

void ValuePlaces::merge(const ValuePlaces& other) {
  for (const auto& [record, place] : other.places_) add(record, place);
}

ValuePlace ValuePlaces::of(std::uint64_t record) const {
  const auto known = places_.find(record);
  return known == places_.end() ? ValuePlace() : known->second;
}

}  // namespace rs
