#include "core/diagnose/repeat_finder.h"

#include "core/dataset/record_reader.h"
#include "core/diagnose/rules/rules.h"
#include "core/profile/record_print.h"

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

std::optional<std::uint64_t> originalOf(const Dataset& dataset, const RecordSet& records, std::uint64_t repeat,
                                        const std::stop_token& stop) {
  RecordReader reader(dataset, stop);
  const auto repeated = reader.read(repeat);
  if (!repeated) return std::nullopt;
  const std::size_t size = repeated->payload.size();
  Example example(repeated->payload);
  const std::uint64_t print = printOf(example);
  std::optional<std::uint64_t> original;
  // An original nearly always has the same size, and the others then need no parsing.
  for (const bool sameSize : {true, false}) {
    const Status read = reader.forEach(records.within({0, repeat}), [&](const Record& record) {
      if (record.damage != nullptr || (record.payload.size() == size) != sameSize) return !stop.stop_requested();
      example.parse(record.payload);
      if (printOf(example) == print) original = record.number;
      return !original && !stop.stop_requested();
    });
    if (!read) return std::nullopt;
    if (original) break;
  }
  return original;
}

}  // namespace rs
