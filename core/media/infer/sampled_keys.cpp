#include "core/media/infer/sampled_keys.h"

#include <algorithm>

#include "core/dataset/record_reader.h"
#include "core/media/infer/sampling.h"

namespace rs {

SampledKeys sampleKeys(const Dataset& dataset, const Readings& readings, std::size_t records) {
  SampledKeys keys;
  for (const std::string& payload : firstPayloads(dataset, records, 4 << 20)) {
    const Example example(payload);
    const auto note = [&](const Feature& feature) {
      const bool known = std::ranges::find(keys.pictures, feature.key) != keys.pictures.end();
      if (!known && readings.read(example, feature).display == Display::Picture)
        keys.pictures.emplace_back(feature.key);
    };
    for (const Feature& feature : example.features()) {
      keys.all.emplace(feature.key);
      note(feature);
    }
    for (const FeatureList& list : example.featureLists()) {
      keys.all.emplace(list.key);
      if (!list.steps.empty()) note(list.steps.front());
    }
  }
  std::ranges::sort(keys.pictures);
  return keys;
}

}  // namespace rs
