// One pasted error beside one dataset: what each kind of error is checked with. It borrows both, and belongs to one
// thread. Once reading has failed or been stopped, it finds nothing more.
#pragma once

#include "core/checks/dry_run/dry_run.h"
#include "core/checks/explain/explain.h"

namespace rs {

using Captures = std::vector<std::string>;

class Explainer {
 public:
  Explainer(const Dataset& dataset, std::string_view pasted, const ExplainOptions& options);

  /// The groups of the pattern's last match in the error, whose white space is all single spaces. A match counts as
  /// recognising the error, as `subject`: "a missing feature".
  std::optional<Captures> match(const char* pattern, std::string_view subject);
  /// The same, but no more than a look.
  [[nodiscard]] std::optional<Captures> peek(const char* pattern) const;

  [[nodiscard]] const Dataset& dataset() const { return dataset_; }
  [[nodiscard]] const ExplainOptions& options() const { return options_; }
  /// Made when first asked for.
  const Analysis& analysis();
  const Profile& profile() { return *analysis().profile; }
  /// How the feature should be read.
  FeatureSpec specOf(const FeatureProfile& feature);
  /// What TensorFlow would reject for that fault alone.
  Findings tryFeature(FeatureSpec feature, Fault fault);

  /// Adds a finding, unless the same is there.
  void blame(Finding finding);
  /// Gives it the records that its filter matches, and adds it if there are any.
  void blameMatches(Finding finding);
  /// Adds the analysis's findings of that rule, about that feature or about any. False if it has none.
  bool blameAnalyzed(Rule rule, const FeatureProfile* feature = nullptr);
  /// The data is sound, and the code should read the feature as it says.
  void blameReader(const FeatureProfile& feature, const std::string& mistake, bool inBatches = false);
  /// The same, as `spec` says.
  void blameReader(const FeatureProfile& feature, const FeatureSpec& spec, const std::string& mistake,
                   bool inBatches = false);
  [[nodiscard]] bool hasFindings() const { return !findings_.empty(); }

  Result<Explanation> conclude() &&;

 private:
  const Dataset& dataset_;
  const ExplainOptions& options_;
  std::string text_;
  std::string subject_;
  std::optional<Analysis> analysis_;
  Findings findings_;
  Status status_;
};

std::uint64_t numberIn(const std::string& digits);
/// The sizes in "[28,28]" or "(None, 3)".
Shape shapeIn(const std::string& text);

/// A file each.
void explainModelErrors(Explainer& explainer);
void explainFileErrors(Explainer& explainer);
void explainParseErrors(Explainer& explainer);
void explainDecodeErrors(Explainer& explainer);
void explainShapeErrors(Explainer& explainer);

}  // namespace rs
