#include "core/checks/key_interest.h"

#include "core/checks/label_map.h"
#include "core/dataset/record_reader.h"
#include "core/example/doubles.h"
#include "core/example/fingerprint.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

enum Dullness : std::uint8_t { kLabel, kProse, kValue, kList, kBookkeeping, kBinary, kConstant };

Dullness dullnessOf(const Example& example, const Feature& feature, const Readings& readings) {
  const bool isBytes = feature.type == FeatureType::Binary && doublesIn(feature).empty();
  const Words words = wordsOf(feature.key);
  if (isBytes && readings.read(example, feature).display != Display::Text) return kBinary;
  if (namesLabel(feature.key) && (isBytes || feature.count < 64)) return kLabel;
  if (readings.textOfIds(feature) ||
      (isBytes && hasAnyWord(words, {"text", "instruction", "caption", "sentence", "question", "query", "title"})))
    return kProse;
  if (hasAnyWord(words, {"height", "width", "format", "sha", "path", "metadata", "is", "has"})) return kBookkeeping;
  return feature.count > 1 ? kList : kValue;
}

}  // namespace

std::map<std::string, int> dullnessOfKeys(const Dataset& dataset, const Readings& readings) {
  struct Seen {
    Dullness dullness;
    std::uint64_t fingerprint;
    std::size_t same = 0;
  };
  std::map<std::string, Seen, std::less<>> seen;
  const std::vector<std::string> payloads = firstPayloads(dataset, 64, 4 << 20);
  for (const std::string& payload : payloads) {
    const Example example(payload);
    const auto note = [&](const Feature& feature, std::uint64_t fingerprint) {
      auto known = seen.find(feature.key);
      if (known == seen.end())
        known = seen.emplace(feature.key, Seen{dullnessOf(example, feature, readings), fingerprint}).first;
      known->second.same += known->second.fingerprint == fingerprint ? 1 : 0;
    };
    for (const Feature& feature : example.features()) note(feature, fingerprintOf(feature));
    for (const FeatureList& list : example.featureLists()) {
      if (!list.steps.empty()) note(list.steps[0], fingerprintOf(list));
    }
  }
  std::map<std::string, int> all;
  // Data is often sorted by its label.
  for (const auto& [key, each] : seen)
    all[key] = each.same > 1 && each.same == payloads.size() && each.dullness != kLabel ? kConstant : each.dullness;
  return all;
}

}  // namespace rs
