#include "core/checks/flags.h"

namespace rs {

void Flags::raise(std::string_view fault, Bytes key, std::uint64_t record, absl::FunctionRef<std::string()> detail) {
  ByKey& byKey = faults_[fault];
  auto known = byKey.find(key);
  if (known == byKey.end()) known = byKey.emplace(key, FlaggedRecords{.detail = detail()}).first;
  known->second.records.add(record);
}

void Flags::raise(std::string_view fault, Bytes key, std::uint64_t record) {
  raise(fault, key, record, [] { return std::string(); });
}

void Flags::merge(const Flags& piece, std::size_t fileGroup) {
  constexpr std::size_t kSharedRanges = 1'000'000;
  constexpr std::size_t kOwnRanges = 1000;
  for (const auto& [fault, byKey] : piece.faults_) {
    for (const auto& [key, more] : byKey) {
      FlaggedRecords& all = faults_[fault].try_emplace(key, FlaggedRecords{.detail = more.detail}).first->second;
      for (const Range& range : more.records.ranges()) {
        if (ranges_ >= kSharedRanges && all.records.ranges().size() >= kOwnRanges) break;
        all.records.add(range);
        ++ranges_;
      }
      all.tally.count += more.records.size();
      all.tally.files.set(fileGroup);
    }
  }
}

const Flags::ByKey& Flags::of(std::string_view fault) const {
  static const ByKey none;
  const auto known = faults_.find(fault);
  return known == faults_.end() ? none : known->second;
}

const FlaggedRecords& Flags::of(std::string_view fault, Bytes key) const {
  static const FlaggedRecords none;
  const ByKey& byKey = of(fault);
  const auto known = byKey.find(key);
  return known == byKey.end() ? none : known->second;
}

}  // namespace rs
