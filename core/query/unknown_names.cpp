#include "core/query/unknown_names.h"

#include <algorithm>

#include "core/base/key_table.h"
#include "core/base/text.h"
#include "core/dataset/scan.h"

namespace rs {
namespace {

struct KeySample {
  std::vector<std::string> keys;
  bool hasWanted = false;
};

/// Ends early if it meets `wanted`.
KeySample sampleKeys(const Dataset& dataset, Bytes wanted, const std::stop_token& stop) {
  constexpr std::size_t kMaxSuggestedFrom = 10'000;
  std::stop_source enough;
  const std::stop_callback passOn(stop, [&] { enough.request_stop(); });
  KeyTable all;
  bool found = false;
  const auto work = [&](Piece& piece) -> Delivery {
    KeyTable keys;
    Example example;
    const auto note = [&](Bytes key) {
      if (keys.size() < kMaxSuggestedFrom || key == wanted) keys.add(key);
    };
    piece.forEach([&](const Record& record) {
      example.parse(record.damage == nullptr ? record.payload : Bytes());
      for (const Feature& feature : example.features()) note(feature.key);
      for (const FeatureList& list : example.featureLists()) note(list.key);
    });
    return [&, keys = std::move(keys)] {
      for (const std::string& key : keys.keys()) {
        if (all.size() < kMaxSuggestedFrom) all.add(key);
      }
      found = found || keys.find(wanted) != KeyTable::kNoKey;
      if (found) enough.request_stop();
    };
  };
  const Status read = scan(dataset, dataset.allRecords(), work, {enough.get_token()});
  return {all.keys(), found || !read || stop.stop_requested()};
}

/// `image/object/bbox/xmax` for `xmax`, if no other name ends so.
std::optional<std::string> onlyNameEndingIn(Bytes typed, std::span<const std::string> names) {
  const auto endsSo = [ending = "/" + std::string(typed)](const std::string& name) { return name.ends_with(ending); };
  if (std::ranges::count_if(names, endsSo) != 1) return std::nullopt;
  return *std::ranges::find_if(names, endsSo);
}

/// Ends `start` with the nearest of `names`, or else with the first few.
ExpressionError suggesting(const std::string& start, Bytes typed, std::vector<std::string> names, bool areKeys) {
  constexpr std::size_t kListedNames = 8;
  const auto whole = onlyNameEndingIn(typed, names);
  if (const auto near = whole ? whole : nearestName(typed, names)) {
    return {.message = fmt::format("{}; did you mean {}?", start, quoteName(*near)),
            .replacement = areKeys ? filterKey(*near) : *near};
  }
  if (names.empty()) return {start + ", or any other"};
  std::ranges::sort(names);
  const bool more = names.size() > kListedNames;
  names.resize(std::min(names.size(), kListedNames));
  return {fmt::format("{}; there are {}{}", start, quoteNames(names), more ? " and more" : "")};
}

}  // namespace

std::optional<ExpressionError> unknownKey(const Dataset& dataset, Bytes key, const std::stop_token& stop) {
  KeySample sample = sampleKeys(dataset, key, stop);
  if (sample.hasWanted) return std::nullopt;
  return suggesting("no record has the key " + quoteName(key), key, std::move(sample.keys), true);
}

std::optional<ExpressionError> unknownColumn(const ComputedColumns& columns, std::string_view name) {
  if (findColumn(columns, name) != nullptr) return std::nullopt;
  if (name == "tags" || name == "notes") return ExpressionError{"tags are kept in a project; name one with --project"};
  std::vector<std::string> names;
  for (const ComputedColumn& column : columns) names.push_back("@" + column.name);
  const std::string typed = "@" + std::string(name);
  return suggesting("there is no column " + quoteName(typed), typed, std::move(names), false);
}

}  // namespace rs
