// The records that a task works on, and how their values are read.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/dataset/accumulator.h"
#include "core/media/infer/readings.h"
#include "core/project/project.h"
#include "core/query/filter.h"
#include "core/query/type_check.h"
#include "core/scans/saved_scan.h"
#include "core/tasks/task.h"

namespace rs {

struct DataRequest {
  /// Files, folders, globs and name@N to open, unless `dataset` is set.
  std::vector<std::string> names;
  DatasetPtr dataset;
  /// Inferred if unset. `views` then overrule them.
  std::optional<Readings> readings;
  Readings::Views views;
  /// Whether a view or a filter of a key that no record has is an error.
  bool checksKeys = true;

  /// Each of these narrows the records.
  std::optional<RecordSet> records;
  std::optional<Filter> where;
  std::string split;
  /// As `FileList::head`.
  std::uint64_t head = 0;
  /// What `names` and `head` give, if that is known.
  std::optional<FileList> files;
  /// The scan that `dataset` is from, if any.
  SavedScanPtr scan;
  /// What expressions may name with an `@`.
  ComputedColumns columns = recordColumns();
  /// Null if there is none. Its views hold unless `readings` are given, and its accepted findings are left out.
  ProjectPtr project;
  /// What the records are, if the user says so. It goes with `names`.
  TranslatorPtr translator;
  /// Holds unless `readings` are given.
  VocabularyPtr vocabulary;

  [[nodiscard]] bool takesAll() const { return !records && !where && split.empty(); }
};

struct Selection {
  DatasetPtr dataset;
  RecordSet records;
  Readings readings;
  /// The count of `MissedSamples` when the task began.
  std::size_t missedBefore = 0;
  /// Set if the outcome is from a saved scan. `records` may then be only the first.
  SavedScanPtr scan;
  ComputedColumns columns = recordColumns();
  ProjectPtr project;

  [[nodiscard]] std::uint64_t count() const { return scan ? scan->analysis.profile->records : records.size(); }
  /// Fails if a request for a sample has failed since, so that a guess may rest on too little.
  [[nodiscard]] Status sampled() const { return dataset->fileList().missedSamples->since(missedBefore); }
  /// For a further task on the same records.
  [[nodiscard]] DataRequest request() const {
    return {.dataset = dataset, .readings = readings, .records = records, .columns = columns, .project = project};
  }
  [[nodiscard]] QueryOptions querying(ScanOptions options) const { return {std::move(options), readings, columns}; }
};

struct SelectOptions {
  /// Reads every byte, whatever the index cache says.
  bool verifyAgain = false;
  /// The task reports what is wrong with the files, so it goes on even if none holds records.
  bool judgesFiles = false;
  /// Otherwise the readings are inferred only if the filter needs them.
  bool needsReadings = true;
  /// Or if one of these does, which may be keys or expressions.
  std::vector<std::string> expressions;
  /// Whether most records will be read next.
  bool scanFollows = true;
  /// Indexing of a large dataset may stop once it has reached this record.
  std::uint64_t lastNeeded = UINT64_MAX;
};

Result<Selection> selectRecords(const DataRequest& request, const SelectOptions& options, const TaskContext& context);

/// Whether the remote files of a saved scan may be read.
enum class Fetches : std::uint8_t { Nothing, Records };

/// Null unless the request names saved scans, or has one.
Result<SavedScanPtr> savedScanOf(const DataRequest& request, const std::stop_token& stop, Fetches fetches,
                                 std::unique_ptr<FingerprintSorter>* fingerprints = nullptr);
/// For a task that a saved scan answers. Fails if the request asks for other records or readings, or `asksMore`.
Result<Selection> selectSaved(const DataRequest& request, const SavedScanPtr& scan, bool asksMore = false);

/// `readings` with the request's views on top.
Readings withViews(Readings readings, const DataRequest& request);

/// One pass of a task over its records.
struct ScanPlan {
  std::string_view stage;
  /// Makes the accumulator, or null if there is nothing to scan for. It may first be called with a preview of the
  /// dataset; the one that it gives last gets the records.
  std::function<Result<AccumulatorPtr>(const Selection&)> prepare;
  /// Called between merges, if set, with the selection that `prepare` got last.
  std::function<void(const Selection&)> onMerged;
};

/// Selects the records and scans them: while they are indexed, where that spares decoding them twice.
Result<Selection> selectAndScan(const DataRequest& request, const SelectOptions& options, const ScanPlan& plan,
                                const TaskContext& context);

}  // namespace rs
