#include "core/example/example.h"

#include <algorithm>
#include <array>

#include "core/base/hash.h"
#include "core/example/small_entry.h"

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
bool readEntry(const WireField& entry, Bytes& key, Bytes& value) {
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

/// Reads an entry of under 128 bytes that is laid out as TensorFlow writes it, and gives its end; or else null.
/// Tabular data is all such entries, and one comparison checks their three nested tags and lengths.
[[gnu::always_inline]] inline const char* takeSmallEntry(const char* at, const char* end, Feature& feature) {
  constexpr std::ptrdiff_t kMinSize = 12;
  if (end - at < kMinSize) return nullptr;
  const std::ptrdiff_t size = small_entry::sizeAt(at);
  const std::ptrdiff_t keySize = small_entry::keySizeAt(at);
  const std::ptrdiff_t runSize = size - keySize - small_entry::kOverhead;
  if (!small_entry::startsAt(at) || size > end - at || runSize <= 0 || at[4] == '\n') return nullptr;

  const char* const run = at + keySize + small_entry::kOverhead;
  const std::uint64_t type = run[-4] >> 3 & 3;
  const std::uint64_t heads = load<std::uint64_t>(run - 8) >> 16;
  if (type == 0 || heads != 0x000A02020412U + (type << 19) + runSize * 0x010001000100U) return nullptr;
  if (type == static_cast<int>(FeatureType::Int64)) [[unlikely]] {
    const auto count = countVarints({run, static_cast<std::size_t>(runSize)});
    if (!count) return nullptr;
    feature.count = *count;
  } else {
    // Floats and strings come in no set order, so this has no branch on the type.
    const std::uint64_t floatBytes = runSize * (type - 1);
    if (floatBytes % 4 != 0) return nullptr;
    feature.count = static_cast<std::uint32_t>(floatBytes / 4 + 2 - type);
  }
  feature.key = {at + 4, run - 6};
  feature.type = static_cast<FeatureType>(type);
  feature.span = {at, at + size};
  feature.lists = {run - 4, at + size};
  feature.run = {run, at + size};
  return at + size;
}

/// Gives the entry's end, or null if it is malformed.
[[gnu::noinline]] const char* takeAnyEntry(const char* at, const char* end, Feature& feature) {
  WireField entry;
  if (!WireReader({at, end}).next(entry)) return nullptr;
  feature.span = entry.whole();
  Bytes value = entry.bytes;
  const bool usual =
      entry.isSized(1) && takeSized(value, 1, feature.key) && enterOnlyField(value, 2) && !isNestedMessage(feature.key);
  return (usual || readEntry(entry, feature.key, value)) && feature.parse(value) ? feature.span.end() : nullptr;
}

}  // namespace

std::string_view payloadName(PayloadKind kind) {
  constexpr std::array names{"example", "sequence_example", "other"};
  return names.at(static_cast<std::size_t>(kind));
}

const char* takeEntry(const char* at, const char* end, Feature& feature) {
  const char* const after = takeSmallEntry(at, end, feature);
  return after != nullptr ? after : takeAnyEntry(at, end, feature);
}

PayloadKind Example::parse(Bytes payload) {
  payload_ = payload;
  featureCount_ = 0;
  lists_.clear();
  steps_.clear();
  stepCounts_.clear();
  kind_ = parseFields();
  if (kind_ == PayloadKind::Other) featureCount_ = 0;
  if (kind_ != PayloadKind::SequenceExample) lists_.clear();
  featureCount_ = keepLastOfEachKey(std::span(features_).first(featureCount_));
  if (lists_.empty()) return kind_;
  std::span<const Feature> steps = steps_;
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    lists_[i].steps = steps.first(stepCounts_[i]);
    steps = steps.subspan(stepCounts_[i]);
  }
  lists_.resize(keepLastOfEachKey(std::span(lists_)));
  return kind_;
}

PayloadKind Example::parseFields() {
  if (Bytes features = payload_; enterOnlyField(features, 1))
    return parseFeatures(features) ? PayloadKind::Example : PayloadKind::Other;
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
  if (featureCount_ == 0 && (!listsAreSound || (hasUnknownFields && lists_.empty()))) return PayloadKind::Other;
  return hasLists && listsAreSound ? PayloadKind::SequenceExample : PayloadKind::Example;
}

bool Example::parseFeatures(Bytes message) {
  const char* const end = message.data() + message.size();
  for (const char* at = message.data(); at != end;) {
    if (featureCount_ == features_.size()) features_.resize(featureCount_ * 2 + 4);
    Feature* next = &features_[featureCount_];
    for (const Feature* const full = std::to_address(features_.end()); at != end && next != full; ++next) {
      const char* const after = takeSmallEntry(at, end, *next);
      at = after != nullptr ? after : takeAnyEntry(at, end, *next);
      if (at == nullptr) return false;
    }
    featureCount_ = next - features_.data();
  }
  return true;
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
std::size_t Example::keepLastOfEachKey(std::span<Keyed> entries) {
  if (entries.size() < 2) return entries.size();
  // An open-addressed table of entry numbers. They go on from one record to the next, so it is seldom cleared.
  const std::size_t mask = std::bit_ceil(entries.size() * (entries.size() < 256 ? 32 : 4)) - 1;
  if (keySlots_.size() <= mask || firstEntry_ > UINT32_MAX - entries.size()) {
    keySlots_.assign(std::max(keySlots_.size(), mask + 1), 0);
    firstEntry_ = 1;
  }
  const std::uint32_t first = firstEntry_;
  firstEntry_ += entries.size();
  std::uint32_t* const slots = keySlots_.data();
  bool repeated = false;
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    const Bytes key = entries[i].key;
    std::size_t slot = (key.size() <= ShortBytes::kMaxLength ? ShortBytes::of(key).hash() : hashOfLong(key)) & mask;
    while (slots[slot] >= first && entries[slots[slot] - first].key != key) slot = (slot + 1) & mask;
    if (slots[slot] >= first) {
      entries[slots[slot] - first].span = {};
      repeated = true;
    }
    slots[slot] = first + i;
  }
  if (!repeated) return entries.size();
  return std::remove_if(entries.begin(), entries.end(), [](const Keyed& entry) { return entry.span.empty(); }) -
         entries.begin();
}

const Feature* Example::find(std::string_view key) const {
  for (const Feature& feature : features()) {
    if (feature.key == key) return &feature;
  }
  return nullptr;
}

const FeatureList* Example::findList(std::string_view key) const {
  const auto found = std::ranges::find(lists_, key, &FeatureList::key);
  return found == lists_.end() ? nullptr : &*found;
}

}  // namespace rs
