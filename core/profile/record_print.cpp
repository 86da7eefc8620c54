#include "core/profile/record_print.h"

namespace rs {
namespace {

std::uint64_t printOfBytes(FeatureType type, Bytes run) {
  return printOfRun(type, run.size() <= ShortBytes::kLongest ? ShortBytes::of(run).hash() : hashOfLong(run));
}

}  // namespace

std::uint64_t printOf(const Example& example) {
  if (example.kind() == PayloadKind::Other) return hashOf(example.payload());
  std::uint64_t sum = 0;
  for (const Feature& feature : example.features()) sum += weightOf(feature.key, false) * printOf(feature);
  for (const FeatureList& list : example.featureLists()) sum += weightOf(list.key, true) * printOf(list);
  return mixBits(sum);
}

std::uint64_t weightOf(Bytes key, bool isList) {
  return combineHashes(hashOf(key), isList ? 1 : 0) | 1;
}

std::uint64_t printOf(const Feature& feature) {
  if (feature.type == FeatureType::Binary) {
    if (feature.count == 1)
      return printOfBytes(feature.type, feature.run.data() != nullptr ? feature.run : feature.stringAt(0));
    std::uint64_t print = combineHashes(0, feature.count);
    feature.forEachString([&](Bytes value) { print = combineHashes(print, hashOf(value)); });
    return print;
  }
  if (feature.run.data() != nullptr) return printOfBytes(feature.type, feature.run);
  std::string packed;
  const auto append = [&](auto /*value*/, Bytes stored) { packed += stored; };
  feature.forEachInt(append);
  feature.forEachFloat(append);
  return printOfBytes(feature.type, packed);
}

std::uint64_t printOf(const FeatureList& list) {
  std::uint64_t print = combineHashes(0, list.steps.size());
  for (const Feature& step : list.steps) print = combineHashes(print, printOf(step));
  return print;
}

}  // namespace rs
