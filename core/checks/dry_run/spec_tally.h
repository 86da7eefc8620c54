// What a dry run sees of one feature of a spec, as mergeable state, and that in words. One thread at a time.
#pragma once

#include <array>
#include <map>

#include "core/checks/finding.h"
#include "core/checks/flags.h"
#include "core/dataset/dataset.h"
#include "core/spec/judge/judge.h"

namespace rs {

struct SpecTally {
  /// The first record with each fault, and what it had.
  struct Violation {
    std::uint64_t count = 0;
    RecordId record;
    ParsedEntry seen;
    std::string cause;
    /// If the key is absent: the record's keys that the spec does not ask for, and whether it has this one as a feature
    /// where a list is wanted, or the other way round.
    std::shared_ptr<const std::vector<std::string>> unaskedKeys;
    bool inOtherPart = false;
    /// For each key of that record, an entry that takes any number of values of its type.
    std::shared_ptr<const std::map<std::string, FeatureSpec>> entries;
  };

  [[gnu::always_inline]] void see(const ParsedEntry& seen) {
    ++(seen.present ? ofType[static_cast<std::size_t>(seen.type)] : absent);
    if (seen.type == FeatureType::None) return;
    least = std::min(least, seen.count);
    most = std::max(most, seen.count);
  }
  /// True if it is the first record with that fault.
  bool blame(RecordId record, const ParsedEntry& seen, const std::string& cause);
  void merge(const SpecTally& other);

  /// "float32 ×1 in 198, absent in 2".
  [[nodiscard]] std::string foundText(bool isList) const;

  std::uint64_t absent = 0;
  std::array<std::uint64_t, 4> ofType{};
  std::uint32_t least = UINT32_MAX;
  std::uint32_t most = 0;
  std::map<Fault, Violation> violations;
};

struct SpecMismatch {
  const FeatureSpec& wanted;
  const SpecTally& tally;
  std::string_view asker;
  std::uint64_t records = 0;
  const Dataset& dataset;
  /// If set, all that is known of what was wanted: "a fixed length".
  std::string_view knownOfWanted;

  /// Without its records.
  [[nodiscard]] Finding finding() const;
};

}  // namespace rs
