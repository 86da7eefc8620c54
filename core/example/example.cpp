#include "core/example/example.h"

#include <algorithm>
#include <array>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace rs {
namespace {

/// Ranking lists and serving requests nest messages so that one lands where an Example has a key.
bool isNestedMessage(Bytes key) {
  if (key.size() < 2 || key[0] != '\n') return false;
  WireReader reader(key);
  for (WireField field; reader.next(field);) {
  }
  return reader.finished();
}

/// TensorFlow refuses a map entry that lacks its value or has anything besides a key and a value.
[[gnu::always_inline]] inline bool readEntry(const WireField& entry, Bytes& key, Bytes& value) {
  if (!entry.isSized(1)) return false;
  key = {};
  value = {};
  WireField field;
  WireReader reader(entry.bytes);
  while (reader.next(field)) {
    if (field.type != WireType::Sized || field.number > 2) return false;
    Bytes& part = field.number == 1 ? key : value;
    if (part.data() != nullptr) return false;
    part = field.bytes;
  }
  return reader.finished() && value.data() != nullptr && !isNestedMessage(key);
}

}  // namespace

std::string_view payloadName(PayloadKind kind) {
  constexpr std::array names{"example", "sequence_example", "other"};
  return names.at(static_cast<std::size_t>(kind));
}

PayloadKind Example::parse(Bytes payload) {
  payload_ = payload;
  features_.clear();
  lists_.clear();
  steps_.clear();
  stepCounts_.clear();
  kind_ = parseFields();
  if (kind_ == PayloadKind::Other) features_.clear();
  if (kind_ != PayloadKind::SequenceExample) lists_.clear();
  std::span<const Feature> steps = steps_;
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    lists_[i].steps = steps.first(stepCounts_[i]);
    steps = steps.subspan(stepCounts_[i]);
  }
  keepLastOfEachKey(features_);
  keepLastOfEachKey(lists_);
  return kind_;
}

PayloadKind Example::parseFields() {
  bool hasLists = false;
  bool listsAreSound = true;
  bool hasUnknownFields = false;
  WireField field;
  WireReader reader(payload_);
  while (reader.next(field)) {
    if (field.number == 1) {
      if (field.type != WireType::Sized || !parseFeatures(field.bytes)) return PayloadKind::Other;
    } else if (field.isSized(2)) {
      hasLists = true;
      listsAreSound = listsAreSound && parseLists(field.bytes);
    } else {
      hasUnknownFields = true;
    }
  }
  if (!reader.finished()) return PayloadKind::Other;
  // Unknown fields are skipped, as TensorFlow skips them, but with nothing else there this is some other message.
  if (features_.empty() && (!listsAreSound || (hasUnknownFields && lists_.empty()))) return PayloadKind::Other;
  return hasLists && listsAreSound ? PayloadKind::SequenceExample : PayloadKind::Example;
}

bool Example::parseFeatures(Bytes message) {
  WireField entry;
  WireReader reader(message);
  while (reader.next(entry)) {
    Feature& feature = features_.emplace_back();
    feature.span = entry.whole();
    Bytes value;
    if (!readEntry(entry, feature.key, value) || !feature.parse(value)) return false;
  }
  return reader.finished();
}

bool Example::parseLists(Bytes message) {
  WireField entry;
  WireReader reader(message);
  while (reader.next(entry)) {
    FeatureList list{.span = entry.whole()};
    Bytes value;
    if (!readEntry(entry, list.key, value)) return false;
    const std::size_t before = steps_.size();
    WireReader steps(value);
    for (WireField field; steps.next(field);) {
      Feature& step = steps_.emplace_back();
      step.key = list.key;
      step.span = field.whole();
      if (!field.isSized(1) || !step.parse(field.bytes)) return false;
    }
    if (!steps.finished()) return false;
    lists_.push_back(list);
    stepCounts_.push_back(steps_.size() - before);
  }
  return reader.finished();
}

template <class Keyed>
void Example::keepLastOfEachKey(std::vector<Keyed>& entries) {
  if (entries.size() < 2) return;
  // An open-addressed table of entry numbers, from 1: clearing and filling it is far cheaper than a general set's.
  keySlots_.assign(std::bit_ceil(entries.size() * 8), 0);
  const std::size_t mask = keySlots_.size() - 1;
  bool repeated = false;
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    const Bytes key = entries[i].key;
    std::size_t slot = XXH3_64bits(key.data(), key.size()) & mask;
    while (keySlots_[slot] != 0 && entries[keySlots_[slot] - 1].key != key) slot = (slot + 1) & mask;
    if (keySlots_[slot] != 0) {
      entries[keySlots_[slot] - 1].span = {};
      repeated = true;
    }
    keySlots_[slot] = i + 1;
  }
  if (repeated) std::erase_if(entries, [](const Keyed& entry) { return entry.span.empty(); });
}

const Feature* Example::find(std::string_view key) const {
  const auto found = std::ranges::find(features_, key, &Feature::key);
  return found == features_.end() ? nullptr : &*found;
}

const FeatureList* Example::findList(std::string_view key) const {
  const auto found = std::ranges::find(lists_, key, &FeatureList::key);
  return found == lists_.end() ? nullptr : &*found;
}

}  // namespace rs
