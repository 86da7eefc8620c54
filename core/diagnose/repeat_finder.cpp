#include "core/diagnose/repeat_finder.h"

#include "core/base/hash.h"
#include "core/dataset/record_reader.h"
#include "core/diagnose/rules/rules.h"

namespace rs {
namespace {

std::uint64_t storedHash(Bytes payload) {
  const Example example(payload);
  std::uint64_t hash = example.kind() == PayloadKind::Other ? hashOf(payload) : 0;
  for (const Feature& feature : example.features()) hash += hashOf(feature.span);
  for (const FeatureList& list : example.featureLists()) hash += hashOf(list.span);
  return hash;
}

}  // namespace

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
  const std::uint64_t hash = storedHash(repeated->payload);
  std::optional<std::uint64_t> original;
  const Status read = reader.forEach(records.within({0, repeat}), [&](const Record& record) {
    if (record.damage == nullptr && record.payload.size() == size && storedHash(record.payload) == hash)
      original = record.number;
    return !original && !stop.stop_requested();
  });
  return read ? original : std::nullopt;
}

}  // namespace rs
