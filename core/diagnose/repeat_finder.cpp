#include "core/diagnose/repeat_finder.h"

#include "core/diagnose/rules/rules.h"

namespace rs {

RepeatFinder::RepeatFinder(std::uint64_t records, std::size_t mostRemembered)
    : room_(std::min<std::uint64_t>(records, mostRemembered)) {
  slots_.resize(std::bit_ceil(room_ + room_ / 3 + 1));
}

void RepeatFinder::add(std::span<const HashedRecord> records, Flags& flags) {
  constexpr std::size_t kFetchedAhead = 16;
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (i + kFetchedAhead < records.size()) __builtin_prefetch(&slots_[records[i + kFetchedAhead].hash & mask]);
    const std::uint64_t hash = std::max<std::uint64_t>(records[i].hash, 1);
    std::size_t at = records[i].hash & mask;
    while (slots_[at] != 0 && slots_[at] != hash) at = (at + 1) & mask;
    if (slots_[at] == hash) {
      flags.raise(kRepeatFlag, "", records[i].number);
    } else if (room_ > 0) {
      slots_[at] = hash;
      --room_;
    } else if (!std::exchange(full_, true)) {
      flags.raise(kUnrememberedFlag, "", records[i].number);
    }
  }
}

}  // namespace rs
