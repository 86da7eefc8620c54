#include "core/example/key_decoder.h"

#include "core/example/small_entry.h"

namespace rs {
namespace {

[[gnu::always_inline]] inline std::size_t hintOf(Bytes key) {
  return key.size() * 8 + unsignedData(key)[0] * std::size_t{2} + *(unsignedData(key) + key.size() - 1);
}

constexpr std::size_t kMaxSkimmedKeyLength = 127;

/// Moves past a map entry of any size, and gives its key. Empty unless that is short and comes first.
[[gnu::always_inline]] inline Bytes stepOverEntry(const char*& at, const char* end) {
  Bytes rest(at, end);
  Bytes entry;
  Bytes key;
  if (!takeSized(rest, 1, entry) || !takeSized(entry, 1, key) || key.size() > kMaxSkimmedKeyLength) return {};
  at = rest.data();
  return key;
}

}  // namespace

std::uint32_t KeyDecoder::choose(Bytes key) {
  canSkim_ = canSkim_ && !key.empty();
  if (canSkim_ && key.size() <= kMaxSkimmedKeyLength) hinted_.at(hintOf(key)) = 1;
  const std::uint32_t number = keys_.add(key);
  slots_.resize(keys_.size());
  return number;
}

void KeyDecoder::moveTo(Bytes payload) {
  payload_ = payload;
  parsed_ = false;
  ++epoch_;
  if (!slots_.empty() && !(canSkim_ && skim(payload))) whole();
}

void KeyDecoder::fill(Slot& slot, Entry entry) const {
  slot.entry = entry;
  slot.epoch = epoch_;
  slot.types |= 1;
  for (const Feature& feature : entry.features) slot.types |= 1U << static_cast<unsigned>(feature.type);
}

/// The hottest loop. On its own, it compiles with one taken branch.
[[gnu::noinline]] KeyDecoder::Walk KeyDecoder::passSmallEntries(Walk walk, const char* stop, const char* end) const {
  do {
    *walk.nextLikely = walk.at;
    const char* const after = small_entry::endOf(walk.at);
    const Bytes key = small_entry::keyOf(walk.at);
    if (!small_entry::startsAt(walk.at) || key.end() >= after || after > end) [[unlikely]]
      break;
    walk = {after, walk.nextLikely + hinted_[hintOf(key)]};
  } while (walk.at < stop);
  return walk;
}

/// Parses only the wanted features. False unless the record is laid out as every TensorFlow writer does it.
bool KeyDecoder::skim(Bytes entries) {
  static_assert(kMaxSkimmedKeyLength * 8 + std::size_t{3} * UINT8_MAX < std::tuple_size_v<decltype(hinted_)>,
                "the largest hint");
  if (!enterOnlyField(entries, 1)) return false;
  const char* const end = entries.end();
  Walk walk{entries.data()};
  constexpr std::ptrdiff_t kMinEntrySize = 5;
  while (end - walk.at >= kMinEntrySize) {
    // Keys come in no set order, so a branch on each would be mispredicted; likely ones are gathered without one.
    std::array<const char*, 256> likely;
    walk.nextLikely = likely.data();
    const char* const stop =
        walk.at + std::min<std::ptrdiff_t>(end - walk.at - kMinEntrySize + 1, likely.size() * kMinEntrySize);
    while (walk.at < stop) {
      walk = passSmallEntries(walk, stop, end);
      if (walk.at >= stop) break;
      *walk.nextLikely = walk.at;
      const Bytes key = stepOverEntry(walk.at, end);
      if (key.empty()) return false;
      walk.nextLikely += hinted_[hintOf(key)];
    }
    for (const char* const entry : std::span(likely.data(), walk.nextLikely)) {
      const char* after = entry;
      const std::uint32_t number =
          keys_.find(small_entry::startsAt(entry) ? small_entry::keyOf(entry) : stepOverEntry(after, end));
      if (number == KeyTable::kNoKey) continue;
      Slot& slot = slots_[number];
      if (takeEntry(entry, end, slot.skimmed) == nullptr) return false;
      fill(slot, {{&slot.skimmed, 1}});
    }
  }
  return walk.at == end;
}

const Example& KeyDecoder::whole() {
  if (std::exchange(parsed_, true)) return example_;
  ++epoch_;
  example_.parse(payload_);
  for (const FeatureList& list : example_.featureLists()) {
    if (const auto number = keys_.find(list.key); number != KeyTable::kNoKey) fill(slots_[number], {list.steps, true});
  }
  for (const Feature& feature : example_.features()) {
    if (const auto number = keys_.find(feature.key); number != KeyTable::kNoKey) fill(slots_[number], {{&feature, 1}});
  }
  return example_;
}

}  // namespace rs
