#include "core/checks/evidence.h"

#include <cmath>

#include "core/base/text.h"

namespace rs {

bool isObjectList(std::string_view key) {
  return std::ranges::any_of(std::array{"object/", "objects/", "bbox"},
                             [key](const char* part) { return key.find(part) != key.npos; });
}

bool Evidence::isConfined(const Tally& some, std::uint64_t whole) const {
  constexpr double kMinInFile = 5;
  constexpr double kChance = 1e-9;
  double inside = 0;
  for (std::size_t group = 0; group < profile.fileGroups.size(); ++group)
    inside += some.files[group] ? static_cast<double>(profile.fileGroups[group].examples) : 0;
  const auto all = static_cast<double>(profile.examples);
  if (inside == 0 || all - inside < kMinInFile || inside < kMinInFile * static_cast<double>(some.files.count()))
    return false;
  const double shareInside =
      std::min(1.0, static_cast<double>(some.count) / (static_cast<double>(whole) * inside / all));
  if (some.count * 2 > whole)
    return shareInside == 1 && (all - inside) * kMinInFile >= static_cast<double>(some.files.count());
  return std::pow(1 - shareInside, all - inside) < kChance;
}

bool Evidence::lacksObjects(const FeatureProfile& feature, std::uint64_t count) const {
  if (!isObjectList(feature.key)) return false;
  const auto lacking = [this](const FeatureProfile& list) {
    return profile.examples - list.present + list.withNoValues();
  };
  return count <= lacking(feature) && std::ranges::none_of(profile.features, [&](const FeatureProfile& edge) {
           const bool isEdge = edge.key.ends_with("xmin") || edge.key.ends_with("ymax") || edge.key.ends_with("bbox");
           return isEdge && lacking(edge) < lacking(feature);
         });
}

std::string Evidence::share(const Tally& some, std::uint64_t whole, std::string_view noun) const {
  if (some.count == whole) return whole == 1 ? fmt::format("the only {}", noun) : "all " + counted(whole, noun);
  const std::string text = fmt::format("{} of {}", grouped(some.count), counted(whole, noun));
  if (!isConfined(some, whole)) return text;
  std::size_t group = 0;
  while (!some.files[group]) ++group;
  const Range shards = profile.fileGroups[group].shards;
  const std::string file = quoteName(dataset.shard(shards.begin).file.path.filename().string());
  if (shards.size() > 1) return fmt::format("{} (only in some files, from {} on)", text, file);
  if (some.files.count() == 1) return fmt::format("{} (only in {})", text, file);
  return fmt::format("{} (only in {} and {})", text, file, counted(some.files.count() - 1, "other file"));
}

Finding about(Bytes key, const FlaggedRecords& flagged, Finding finding) {
  finding.feature = key;
  finding.count = flagged.tally.count;
  finding.records = flagged.records;
  finding.places = flagged.places;
  // With a detail, the message has its `firstFlaggedText`.
  if (flagged.detail.empty()) finding.tellFirstPlace();
  return finding;
}

std::string firstFlaggedText(const FlaggedRecords& flagged) {
  const std::uint64_t first = flagged.records.ranges().front().begin;
  const ValuePlace place = flagged.places.of(first);
  return fmt::format("Record {}{}: {}{}", first, place.empty() ? "" : ", " + place.text(), flagged.detail,
                     flagged.detail.ends_with('.') ? "" : ".");
}

}  // namespace rs
