// The profile and the findings of a dataset, from one scan. One thread at a time.
#pragma once

#include "core/checks/finding.h"
#include "core/checks/label_map.h"
#include "core/dataset/scan.h"
#include "core/media/infer/readings.h"
#include "core/profile/profile.h"

namespace rs {

class Profiler;
class RuleRunner;
struct QueryOptions;
struct Search;

struct Analysis {
  ProfilePtr profile;
  /// Errors first, then warnings, then notes. Those about the files are among them.
  Findings findings;
  /// Otherwise it is of the first records only, and findings that have a filter may lack their records and count.
  bool complete = false;
};

class Analyzer {
 public:
  /// Reads a sample of the records, for the rules to learn from.
  Analyzer(const Dataset& dataset, Readings readings, const std::optional<LabelMap>& labels = {});

  /// For state that was saved, and is to be loaded into it.
  Analyzer(Readings readings, const std::optional<LabelMap>& labels)
      : Analyzer(std::vector<std::string>(), std::move(readings), labels) {}
  /// To be given to a scan.
  [[nodiscard]] AccumulatorPtr accumulator() const;

  /// Of the records merged so far, but for their repeats.
  [[nodiscard]] Analysis partial(const Dataset& dataset) const;
  /// The findings that have a filter do not have their records yet.
  [[nodiscard]] Result<Analysis> finish(const Dataset& dataset, const std::stop_token& stop) const;

  [[nodiscard]] RuleRunner& rules() const { return *rules_; }

 private:
  friend struct Stored;

  Analyzer(const std::vector<std::string>& sampled, Readings readings, const std::optional<LabelMap>& labels);

  Readings readings_;
  std::shared_ptr<RuleRunner> rules_;
  std::shared_ptr<Profiler> profiler_;
};

/// Gives a finding the records that the search for its filter has found.
void adoptMatches(Finding& finding, Search search);

/// Searches `records` for those of the findings that have a filter, and ends as soon as each has `listed`, or all. That
/// makes the analysis complete, unless it is stopped.
Status locateFindings(Analysis& analysis, const Dataset& dataset, const RecordSet& records, const Readings& readings,
                      std::uint64_t listed, const ScanOptions& options);

/// Those of `among` that a finding is about, also if it lists only the first.
Result<RecordSet> allRecordsOf(const Finding& finding, const Dataset& dataset, const RecordSet& among,
                               const QueryOptions& options);

/// Scans, finishes and locates. After a stop, gives what there is so far.
Result<Analysis> analyzeRecords(const Dataset& dataset, const RecordSet& records, const Readings& readings,
                                const ScanOptions& options = {});

/// Those that would only tell that these records differ, as they do by nature.
std::vector<Rule> rulesUnfitFor(const FileList& list);

/// For a profile that left features out. `done` is what did not happen to them, such as "checked".
Finding tooManyFeatures(std::string_view done);

}  // namespace rs
