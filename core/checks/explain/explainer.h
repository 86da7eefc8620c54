// One pasted error beside one dataset: what each kind of error is checked with. It borrows both, and belongs to one
// thread. Once reading has failed or been stopped, it finds nothing more.
#pragma once

#include "core/checks/dry_run/dry_run.h"
#include "core/checks/explain/explain.h"
#include "core/query/find.h"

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
  /// What TensorFlow would reject for that fault alone. `knownOfWanted` is what the error shows of the entry.
  Findings tryFeature(FeatureSpec feature, Fault fault, std::string knownOfWanted = {});

  /// Runs them all in one pass.
  void search(std::span<Search> searches);
  RecordSet matchesOf(const Filter& filter);

  /// Adds a finding, unless the same is there.
  void blame(Finding finding);
  /// Gives it the records that its filter matches, and adds it if there are any.
  void blameMatches(Finding finding);
  void blameFound(Finding finding, Search search);
  /// The same for the records in which `faultIn` finds something, which it describes: "it is `x`".
  using FaultFinder = std::function<std::optional<std::string>(const Example&, ValuePlace&)>;
  void blameRecords(Finding finding, const FaultFinder& faultIn);
  /// Those in which a string of the finding's feature fails `isSound`.
  void blameStrings(Finding finding, const std::function<bool(Bytes)>& isSound);
  /// Adds the analysis's findings of that rule, about that feature or about any. False if it has none.
  bool blameAnalyzed(Rule rule, const FeatureProfile* feature = nullptr);
  /// The data is sound, and the code should read the feature as it says.
  void blameReader(const FeatureProfile& feature, const std::string& mistake, bool inBatches = false);
  /// The same, as `spec` says.
  void blameReader(const FeatureProfile& feature, const FeatureSpec& spec, const std::string& mistake,
                   bool inBatches = false);
  /// For a mistake whose fix is not the usual way to parse the feature. `feature` may be null.
  void blameCode(const FeatureProfile* feature, const std::string& mistake, std::string fix, std::string code);
  /// The findings after the first `count` come from values that merely fit the error, and are marked as such.
  void markInferredAfter(std::size_t count);
  /// What to say if the error is known, and nothing is found. By default, that the records would not cause it.
  void concludeWith(std::string conclusion) { conclusion_ = std::move(conclusion); }

  /// The last lines of the error, without the traceback and the names of nodes.
  [[nodiscard]] const std::string& gist() const { return gist_; }
  [[nodiscard]] bool recognised() const { return !subject_.empty(); }
  [[nodiscard]] std::size_t findingCount() const { return findings_.size(); }
  [[nodiscard]] bool hasFindings() const { return !findings_.empty(); }

  Result<Explanation> conclude() &&;

 private:
  [[nodiscard]] std::string readerEffect(const FeatureProfile* feature);

  const Dataset& dataset_;
  const ExplainOptions& options_;
  std::string text_;
  std::string gist_;
  std::string subject_;
  std::string conclusion_;
  std::optional<Analysis> analysis_;
  Findings findings_;
  Status status_;
};

std::uint64_t numberIn(const std::string& digits);
/// Also takes "float", "double" and "half".
std::optional<DType> dtypeOfTensorFlowName(const std::string& name);
/// The sizes in "[28,28]" or "(None, 3)".
Shape shapeIn(const std::string& text);

/// The features that hold text, those named like labels first.
std::vector<const FeatureProfile*> textFeatures(const Profile& profile);
/// `features["KEY"]`.
std::string featureCode(const FeatureProfile& feature);

/// A file each.
void explainModelErrors(Explainer& explainer);
void explainFileErrors(Explainer& explainer);
void explainParseErrors(Explainer& explainer);
void explainDecodeErrors(Explainer& explainer);
void explainShapeErrors(Explainer& explainer);
void explainValueErrors(Explainer& explainer);
void explainUsageErrors(Explainer& explainer);
/// For any error: looks what it quotes up in the data.
void explainQuotedValues(Explainer& explainer);

}  // namespace rs
