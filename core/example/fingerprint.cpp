#include "core/example/fingerprint.h"

namespace rs {
namespace {

std::uint64_t fingerprintOfBytes(FeatureType type, Bytes run) {
  return fingerprintOfRun(type, run.size() <= ShortBytes::kMaxLength ? ShortBytes::of(run).hash() : hashOfLong(run));
}

}  // namespace

std::uint64_t fingerprintOf(const Example& example) {
  if (example.kind() == PayloadKind::Other) return hashOf(example.payload());
  std::uint64_t sum = 0;
  for (const Feature& feature : example.features()) sum += weightOf(feature.key, false) * fingerprintOf(feature);
  for (const FeatureList& list : example.featureLists()) sum += weightOf(list.key, true) * fingerprintOf(list);
  return mixBits(sum);
}

std::uint64_t weightOf(Bytes key, bool isList) {
  return combineHashes(hashOf(key), isList ? 1 : 0) | 1;
}

std::uint64_t fingerprintOf(const Feature& feature) {
  if (feature.type == FeatureType::Binary) {
    if (feature.count == 1)
      return fingerprintOfBytes(feature.type, feature.run.data() != nullptr ? feature.run : feature.stringAt(0));
    std::uint64_t fingerprint = combineHashes(0, feature.count);
    feature.forEachString([&](Bytes value) { fingerprint = combineHashes(fingerprint, hashOf(value)); });
    return fingerprint;
  }
  if (feature.run.data() != nullptr) return fingerprintOfBytes(feature.type, feature.run);
  std::string packed;
  const auto append = [&](auto /*value*/, Bytes stored) { packed += stored; };
  feature.forEachInt(append);
  feature.forEachFloat(append);
  return fingerprintOfBytes(feature.type, packed);
}

std::uint64_t fingerprintOf(const FeatureList& list) {
  std::uint64_t fingerprint = combineHashes(0, list.steps.size());
  for (const Feature& step : list.steps) fingerprint = combineHashes(fingerprint, fingerprintOf(step));
  return fingerprint;
}

}  // namespace rs
