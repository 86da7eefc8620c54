// A rule about what records say. It is immutable once made, and is called on several threads at once.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/base/text.h"
#include "core/checks/evidence.h"
#include "core/checks/label_map.h"
#include "core/profile/profiler.h"
#include "core/query/filter_subject.h"

namespace rs {

/// What a rule may learn from when it is made. It must keep no reference to these.
struct RuleContext {
  /// Records from all over the dataset.
  std::span<const Example> samples;
  const Readings& readings;
  const std::optional<LabelMap>& labels;
};

/// Raised by `broken-image`, which decodes each picture, and reported by `blank-image`.
inline constexpr std::string_view kBlankFlag = "blank";

/// A rule that compares records with one another reads the profile, and gives its findings a filter, by which their
/// records are then found. One that can judge a record alone raises flags during the scan.
class RecordRule {
 public:
  RecordRule() = default;
  RecordRule(const RecordRule&) = delete;
  RecordRule& operator=(const RecordRule&) = delete;
  virtual ~RecordRule() = default;

  /// A rule that learns from the samples describes here what it has learnt. Equal texts mean equal flags.
  [[nodiscard]] virtual std::string learned() const { return {}; }
  /// The keys that it inspects only because of the samples. Its `report` must not need them: a saved scan has none.
  [[nodiscard]] virtual std::vector<std::string> learnedKeys() const { return {}; }
  /// If so, it does not report on a dataset of other messages.
  [[nodiscard]] virtual bool needsExamples() const { return true; }

  /// Whether `inspect` has any work in a record with this key.
  [[nodiscard]] virtual bool watches(Bytes /*key*/) const { return false; }
  /// Whether it has any in every record.
  [[nodiscard]] virtual bool watchesAll() const { return false; }
  virtual void inspect(const ScannedRecord& /*record*/, FlagCounter& /*flags*/) const {}
  virtual void report(const Evidence& evidence, Findings& findings) const = 0;
};

using RecordRulePtr = std::shared_ptr<const RecordRule>;

#define RULE(...)
#define RECORD_RULE(Id, ...) RecordRulePtr make##Id(const RuleContext& context);
#include "core/checks/rules.inc"

/// A rule that looks at each feature's profile by itself.
class FeatureRule : public RecordRule {
 public:
  void report(const Evidence& evidence, Findings& findings) const override;

 protected:
  [[nodiscard]] virtual std::optional<Finding> judge(const Evidence& evidence, const FeatureProfile& feature) const = 0;
};

/// A rule that looks at each picture, array or other value that is no text.
class ValueRule : public RecordRule {
 public:
  [[nodiscard]] bool watchesAll() const override { return true; }
  void inspect(const ScannedRecord& record, FlagCounter& flags) const final {
    for (const ClassifiedValue& value : record.values) inspectValue(record, value, flags);
  }

 protected:
  virtual void inspectValue(const ScannedRecord& record, const ClassifiedValue& value, FlagCounter& flags) const = 0;
};

}  // namespace rs
