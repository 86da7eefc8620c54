// The records that break a schema's constraints, as mergeable state. Borrows them; one thread at a time.
#pragma once

#include "core/base/key_table.h"
#include "core/checks/record_rule.h"
#include "core/spec/spec.h"

namespace rs {

class SchemaTally {
 public:
  explicit SchemaTally(std::span<const Constraint> constraints);

  void begin(const PieceInfo& piece) { flags_.begin(piece); }
  void add(const SoundRecord& record);
  void merge(const SchemaTally& other);
  /// One `schema-violation` for each feature that breaks a constraint, and the constraints that could not be judged.
  void report(const Dataset& dataset, Findings& findings, std::vector<Unjudged>& unjudged) const;

 private:
  friend struct Stored;

  struct Sums {
    std::uint64_t present = 0;
    std::uint64_t values = 0;
    std::uint64_t outside = 0;
    /// Records by the set of constraints that they break. Which of those count is known only at the end.
    std::array<std::uint64_t, 8> byBreaches{};
  };

  void addFeature(std::size_t place, RecordId record);
  [[nodiscard]] std::optional<Finding> violationOf(std::size_t place, const Flags& flags) const;

  std::span<const Constraint> constraints_;
  std::vector<Sums> sums_;
  FlagCounter flags_;
  std::uint64_t records_ = 0;
  Example example_;
  /// The present record's features by the number of their key.
  KeyTable keys_;
  std::vector<std::uint32_t> keyNumbers_;
  std::vector<const Feature*> found_;
};

}  // namespace rs
