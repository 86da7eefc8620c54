// Finds records that have the same inputs and different labels, as a part of an accumulator. One thread at a time.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/checks/record_rule.h"

namespace rs {

class LabelConflicts {
 public:
  struct Keys {
    /// Empty if nothing is judged: there is no label, or no input is so rich that chance could not repeat it.
    std::string label;
    /// Those that are no inputs: the label's other forms, and the names of records.
    std::vector<std::string> others;
    bool operator==(const Keys&) const = default;
  };
  static Keys keysIn(const RuleContext& context);

  explicit LabelConflicts(Keys keys) : keys_(std::move(keys)) {}
  [[nodiscard]] const Keys& keys() const { return keys_; }

  void add(const ScannedRecord& record);
  void merge(LabelConflicts& other);
  /// None or one.
  Result<Findings> findings(const Dataset& dataset, const std::stop_token& stop);

 private:
  Keys keys_;
  /// Each owned by the bits of an id.
  FingerprintSorter inputs_;
  FingerprintSorter labelled_;
};

}  // namespace rs
