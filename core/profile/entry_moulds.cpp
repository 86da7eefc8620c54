#include "core/profile/entry_moulds.h"

#include "core/example/fingerprint.h"
#include "core/media/infer/siblings.h"

namespace rs {

ProfiledKey::ProfiledKey(Bytes key, bool isList, FeatureCapacity capacity, ValueCounter::HeadStart headStart)
    : weight(weightOf(key, isList)),
      siblingWeight(SiblingKeys::couldBe(key) ? weight : 0),
      profiler(key, isList, capacity, headStart) {}

void EntryMoulds::learn(const Feature& feature, ProfiledKey& key) {
  constexpr std::size_t kMaxMoulds = 16'000;
  if (!Column::isShortSingle(feature) || moulds_.size() == kMaxMoulds) return;
  const char* const entry = feature.span.data();
  const bool usual = feature.key.data() == entry + small_entry::kBeforeKey &&
                     feature.run.data() == entry + small_entry::kOverhead + feature.key.size() &&
                     feature.run.end() == feature.span.end() &&
                     std::ssize(feature.span) == small_entry::sizeAt(entry) &&
                     std::ssize(feature.key) == small_entry::keySizeAt(entry);
  Column* const column =
      usual && find(entry, feature.span.end()) == nullptr ? key.profiler.columnFor(feature) : nullptr;
  if (column == nullptr) return;

  Mould& mould =
      moulds_.emplace_back(Mould{headAt(entry), &key, column, static_cast<std::uint32_t>(feature.run.size())});
  for (std::size_t lane = sizeof(Lanes) - feature.run.size(); lane < sizeof(Lanes); ++lane) {
    std::pair<std::uint8_t, std::uint8_t> allowed{0, 0xFF};
    if (feature.type == FeatureType::Binary) allowed = {' ', '~'};
    if (feature.type == FeatureType::Int64)
      allowed = lane + 1 < sizeof(Lanes) ? std::pair(0x80, 0xFF) : std::pair(0, 0x7F);
    mould.mask[lane] = 0xFF;
    mould.least[lane] = allowed.first;
    mould.range[lane] = allowed.second - allowed.first;
  }
  // The table is kept sparse: a collision costs a mispredicted branch in every record.
  if (moulds_.size() * (moulds_.size() < 1024 ? 32 : 8) <= slots_.size()) return place(mould);
  slots_.assign(slots_.size() * 2, nullptr);
  --unusedBits_;
  for (const Mould& each : moulds_) place(each);
}

void EntryMoulds::place(const Mould& mould) {
  std::size_t slot = slotOf(mould.head);
  while (slots_[slot] != nullptr) slot = (slot + 1) & (slots_.size() - 1);
  slots_[slot] = &mould;
}

}  // namespace rs
