#include "core/media/infer/tokens.h"

#include <algorithm>

#include "core/media/infer/key_words.h"

namespace rs {

bool holdsTokens(const Feature& feature) {
  return feature.type == FeatureType::Int64 && namesTokens(wordsOf(feature.key));
}

const Feature* maskBeside(const Example& example, const Feature& ids) {
  const std::string key(ids.key);
  std::vector<std::string> names{key + "_mask"};
  if (key.ends_with("ids")) names.push_back(key.substr(0, key.size() - 3) + "mask");
  if (const std::size_t word = key.rfind("input"); word != std::string::npos)
    names.insert(names.end(), {key.substr(0, word) + "input_mask", key.substr(0, word) + "attention_mask"});
  if (key == "token_ids") names.insert(names.end(), {"padding_mask", "attention_mask"});
  for (const std::string& name : names) {
    const Feature* mask = example.find(name);
    if (mask != nullptr && mask->type == FeatureType::Int64 && mask->count == ids.count) return mask;
  }
  return nullptr;
}

Range tokensIn(const Example& example, const Feature& ids) {
  const Feature* mask = maskBeside(example, ids);
  const std::vector<std::int64_t> values = (mask != nullptr ? *mask : ids).ints();
  Range real{0, values.size()};
  const bool endsInRun = mask == nullptr && values.size() > 2 && values.back() == values[values.size() - 2];
  while (real.end > 0 && values[real.end - 1] == (endsInRun ? values.back() : 0)) --real.end;
  while (mask != nullptr && real.begin < real.end && values[real.begin] == 0) ++real.begin;
  return real;
}

}  // namespace rs
