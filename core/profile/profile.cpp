#include "core/profile/profile.h"

#include <cmath>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/example/doubles.h"
#include "core/query/filter.h"

namespace rs {
namespace {

float floatOfBits(std::int64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

}  // namespace

double FeatureValue::number() const {
  if (type == FeatureType::Binary) return doublesIn(start).size() == 1 ? doublesIn(start)[0] : NAN;
  return type == FeatureType::Int64 ? static_cast<double>(bits) : floatOfBits(bits);
}

std::string FeatureValue::text() const {
  if (type != FeatureType::Binary)
    return type == FeatureType::Int64 ? std::to_string(bits) : shortest(floatOfBits(bits));
  if (start.empty()) return "\"\"";
  if (const std::vector<double> doubles = doublesIn(start); !doubles.empty())
    return fmt::format("{}", fmt::join(doubles, ", "));
  // The cut may fall inside a letter.
  const Bytes whole = isCut() ? Bytes(start).substr(0, start.find_last_of(" ,./_-")) : start;
  if (isText(whole)) return printable(whole) + (isCut() ? "…" : "");
  return fmt::format("{}: {:02x}{}", counted(bits, "byte"),
                     fmt::join(std::span(unsignedData(start), std::min<std::size_t>(start.size(), 8)), " "),
                     bits > 8 ? " …" : "");
}

std::optional<std::string> FeatureValue::literal() const {
  if (type == FeatureType::Binary && std::isnan(number()))
    return isCut() ? std::nullopt : std::optional(filterString(start));
  return std::isnan(number()) ? std::nullopt : std::optional(text());
}

bool FeatureProfile::firstRecordHas(std::string_view otherKey) const {
  return std::ranges::binary_search(*keysOfFirstRecord, hashOf(otherKey));
}

std::uint64_t FeatureProfile::withNoValues() const {
  return recordLengths().where([](std::uint64_t length) { return length == 0; }).count;
}

Tally FeatureProfile::ofType(FeatureType type) const {
  return fillings.where([type](const Filling& filling) { return filling.type == type; });
}

Tally FeatureProfile::ofEmptiness(Emptiness emptiness) const {
  return fillings.where([emptiness](const Filling& filling) { return filling.emptiness == emptiness; });
}

FeatureType FeatureProfile::commonestType() const {
  const FeatureType type = std::ranges::max({FeatureType::Binary, FeatureType::Float, FeatureType::Int64}, {},
                                            [this](FeatureType each) { return ofType(each).count; });
  return ofType(type).count > 0 ? type : FeatureType::None;
}

const FeatureProfile* Profile::find(std::string_view key) const {
  const auto order = [](const FeatureProfile& feature) { return std::pair(feature.isList, Bytes(feature.key)); };
  for (const bool isList : {false, true}) {
    const auto found = std::ranges::lower_bound(features, std::pair(isList, key), {}, order);
    if (found != features.end() && found->key == key) return &*found;
  }
  return nullptr;
}

Tally Profile::absenceOf(const FeatureProfile& feature) const {
  Tally absence{.count = examples - feature.present};
  for (std::size_t group = 0; group < fileGroups.size(); ++group) {
    if (feature.byFiles[group] < fileGroups[group].examples) absence.files.set(group);
  }
  return absence;
}

}  // namespace rs
