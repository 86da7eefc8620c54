// A rule about what records say. It is immutable once made, and is called on several threads at once.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/checks/evidence.h"
#include "core/profile/profiler.h"

namespace rs {

using Findings = std::vector<Finding>;

/// A rule that compares records with one another reads the profile, and gives its findings a filter, by which their
/// records are then found. One that can judge a record alone raises flags during the scan.
class Rule {
 public:
  Rule() = default;
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  virtual ~Rule() = default;

  /// Whether `inspect` has any work in a record with this key.
  [[nodiscard]] virtual bool watches(Bytes /*key*/) const { return false; }
  /// Whether it has any in every record.
  [[nodiscard]] virtual bool watchesAll() const { return false; }
  virtual void inspect(const ScannedRecord& /*record*/, Flags& /*flags*/) const {}
  virtual void report(const Evidence& evidence, Findings& findings) const = 0;
};

using RulePtr = std::shared_ptr<const Rule>;

/// A rule that looks at each feature's profile by itself.
class FeatureRule : public Rule {
 public:
  void report(const Evidence& evidence, Findings& findings) const override;

 protected:
  [[nodiscard]] virtual std::optional<Finding> judge(const Evidence& evidence, const FeatureProfile& feature) const = 0;
};

/// A rule that looks at each picture, array or other value that is no text.
class ValueRule : public Rule {
 public:
  [[nodiscard]] bool watchesAll() const override { return true; }
  void inspect(const ScannedRecord& record, Flags& flags) const final {
    for (const ClassifiedValue& value : record.info) inspectValue(record, value, flags);
  }

 protected:
  virtual void inspectValue(const ScannedRecord& record, const ClassifiedValue& value, Flags& flags) const = 0;
};

}  // namespace rs
