#include "core/tasks/selection.h"

#include <chrono>

#include "core/base/log.h"
#include "core/dataset/first_pass.h"
#include "core/dataset/peek.h"
#include "core/media/infer/sampling.h"
#include "core/query/find.h"
#include "core/query/output_columns.h"
#include "core/query/unknown_names.h"
#include "core/scans/merging.h"
#include "core/storage/address.h"

namespace rs {
namespace {

Readings readingsOf(const Dataset& dataset, const DataRequest& request, const std::stop_token& stop) {
  return withViews(request.readings ? *request.readings : inferReadings(dataset, {}, stop), request);
}

Result<FirstPass> openListed(FileList list, const DataRequest& request, const SelectOptions& options,
                             const ScanPlan* plan, const TaskContext& context) {
  const auto unscanned = [](const DatasetPtr& dataset) { return FirstPass{dataset}; };
  // Of remote files, only what comes before the last chosen record is fetched.
  const bool namesRecords = request.records && !request.records->empty() && !options.judgesFiles;
  const std::uint64_t last = namesRecords ? request.records->ranges().back().end - 1 : options.lastNeeded;
  if (list.remote && list.head == 0 && list.framesPerRecord == 1 && last != UINT64_MAX) {
    return peekTo(unreadDataset(std::move(list)), last, context.stop,
                  [&](double share) { context.progress("Fetching", share); })
        .map(unscanned);
  }
  if (context.onListed && list.head == 0) context.onListed(list);

  // A dataset that indexes faster than this is finished anyway: that fills the cache and tells of all its damage.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  std::stop_source enough;
  const std::stop_callback relay(context.stop, [&] { enough.request_stop(); });
  std::string_view stage = "Indexing";
  const auto onProgress = [&](const DatasetPtr& partial) {
    context.progress(stage, partial->progress());
    if (context.onIndexed) context.onIndexed(partial);
    if (options.lastNeeded < partial->recordCount() && std::chrono::steady_clock::now() > deadline)
      enough.request_stop();
  };
  const OpenOptions opening{enough.get_token(), onProgress, options.verifyAgain,
                            options.scanFollows && !request.records};
  const auto prepareFor = [&](const DatasetPtr& preview) -> AccumulatorPtr {
    // A mistyped key is told of sooner with no scan.
    for (const auto& [key, view] : request.views) {
      if (request.checksKeys && unknownKey(*preview, key, context.stop)) return nullptr;
    }
    stage = plan->stage;
    return plan->prepare({preview, preview->allRecords(), readingsOf(*preview, request, context.stop)})
        .value_or(nullptr);
  };
  if (plan != nullptr && request.takesAll()) return openAndScan(std::move(list), prepareFor, opening);
  return openDataset(std::move(list), opening).map(unscanned);
}

/// `plan` may be null.
Result<FirstPass> openRequested(const DataRequest& request, const SelectOptions& options, const ScanPlan* plan,
                                const TaskContext& context) {
  if (request.dataset) return FirstPass{request.dataset};
  auto list = request.files ? *request.files : listFiles(request.names, context.stop);
  if (!list) return fail(list);
  if (!request.files) {
    list->head = request.head;
    list->closed = context.stop;
  }
  if (request.translator) list->translator = request.translator;
  const auto opened = openListed(std::move(*list), request, options, plan, context);
  if (!opened) return opened;
  if (context.stop.stop_requested()) return fail("stopped before every record was found");
  if (options.judgesFiles) return opened;
  if (const Status usable = requireRecordFiles(*opened->dataset); !usable) return fail(usable);
  if (context.onOpened) context.onOpened(*opened->dataset);
  return opened;
}

Result<Selection> selectIn(const DatasetPtr& dataset, const DataRequest& request, const SelectOptions& options,
                           const TaskContext& context) {
  Selection selection{
      dataset, request.records.value_or(dataset->allRecords()), {}, dataset->fileList().missedSamples->count()};
  if (!selection.records.empty()) {
    if (const Status exists = dataset->requireRecord(selection.records.ranges().back().end - 1); !exists)
      return fail(exists);
  }
  if (!request.split.empty()) selection.records = selection.records.among(recordsOfSplit(*dataset, request.split));
  for (const auto& [key, view] : request.views) {
    if (const auto unknown = request.checksKeys ? unknownKey(*dataset, key, context.stop) : std::nullopt)
      return tl::unexpected(Error{unknown->message, Remedy::MendViews});
  }
  selection.columns = request.columns;
  selection.project = request.project;
  const auto needsThem = [&](const std::string& text) {
    const auto parsed = Expression::parse(splitAssignment(text).second);
    return parsed && needsReadings(*dataset, *parsed);
  };
  if (options.needsReadings || request.readings || (request.where && needsReadings(*dataset, *request.where)) ||
      std::ranges::any_of(options.expressions, needsThem))
    selection.readings = readingsOf(*dataset, request, context.stop);
  if (const Status sampled = selection.sampled(); !sampled) return fail(sampled);
  if (!request.where) return selection;
  Finder finder(*request.where);
  const QueryOptions filtering = selection.querying(context.scanning("Filtering"));
  auto matches = finder.search(*dataset, selection.records, filtering);
  if (matches && request.checksKeys) matches = finder.checkKeys(*dataset, filtering);
  if (!matches)
    return tl::unexpected(Error{matches.error().pointingInto(request.where->text()).message, Remedy::MendFilter});
  if (context.stop.stop_requested()) return fail("stopped before every record was filtered");
  if (finder.failures() > 0 && context.onNote) context.onNote(noValueText(finder.failures(), "a part of the filter"));
  selection.records = std::move(finder).matches();
  return selection;
}

}  // namespace

Readings withViews(Readings readings, const DataRequest& request) {
  if (request.project && !request.readings) {
    for (const auto& [key, view] : request.project->views) readings = readings.with(key, view);
  }
  for (const auto& [key, view] : request.views) readings = readings.with(key, view);
  return request.vocabulary ? readings.with(request.vocabulary) : readings;
}

Result<SavedScanPtr> savedScanOf(const DataRequest& request, const std::stop_token& stop, Fetches fetches,
                                 std::unique_ptr<FingerprintSorter>* fingerprints) {
  if (request.dataset && (!request.scan || fingerprints == nullptr)) return request.scan;
  const std::vector<std::string>& names = request.scan ? request.scan->dataset->fileList().names : request.names;
  const auto first = std::ranges::find_if(names, isScan);
  if (first == names.end()) return nullptr;
  if (const auto other = std::ranges::find_if_not(names, isScan); other != names.end())
    return fail("{} is a saved scan and {} is not; scan that too, or name the data alone", publicName(*first),
                publicName(*other));
  auto merged =
      mergeScans(names, {.keepsFilesApart = false, .wantsFingerprints = fingerprints != nullptr, .stop = stop});
  if (!merged) return fail(merged);
  if (fingerprints != nullptr) *fingerprints = std::move(merged->fingerprints);
  std::stop_source never;
  never.request_stop();
  const bool isRemote = std::ranges::any_of(merged->head.files, isAddress, &ScannedFile::path);
  return finishScan(*merged, names, isRemote && fetches == Fetches::Nothing ? never.get_token() : stop);
}

Result<Selection> selectSaved(const DataRequest& request, const SavedScanPtr& scan, bool asksMore) {
  const bool changesViews = !request.views.empty() && request.views != scan->readings.views();
  if (asksMore || !request.takesAll() || request.head > 0 || changesViews)
    return fail(
        "{} is a saved scan, so its records were chosen and judged when it was made; give those options to "
        "`recordscope scan`, or name the data itself",
        scan->dataset->fileList().names.front());
  return Selection{.dataset = scan->dataset, .records = scan->records, .readings = scan->readings, .scan = scan};
}

Result<Selection> selectRecords(const DataRequest& request, const SelectOptions& options, const TaskContext& context) {
  const auto saved = request.dataset ? nullptr : savedScanOf(request, context.stop, Fetches::Records);
  if (!saved) return fail(saved);
  if (*saved) {
    if (request.head > 0) return fail("--head does not go with a saved scan; name the data itself");
    DataRequest ofFiles = request;
    ofFiles.readings = (*saved)->readings;
    return selectIn((*saved)->dataset, ofFiles, options, context);
  }
  return openRequested(request, options, nullptr, context).and_then([&](const FirstPass& opened) {
    return selectIn(opened.dataset, request, options, context);
  });
}

Result<Selection> selectAndScan(const DataRequest& request, const SelectOptions& options, const ScanPlan& plan,
                                const TaskContext& context) {
  Readings ofPreview;
  const ScanPlan first{plan.stage, [&](const Selection& preview) {
                         ofPreview = preview.readings;
                         return plan.prepare(preview);
                       }};
  const auto opened = openRequested(request, options, &first, context);
  if (!opened) return fail(opened);
  // The starts of the files must do as a sample, where a better one could mean fetching everything again.
  if (const DatasetPtr& dataset = opened->dataset; opened->accumulated && dataset->fileList().outgrowsCache)
    return Selection{dataset, dataset->allRecords(), ofPreview};
  auto selection = selectIn(opened->dataset, request, options, context);
  const auto accumulator = selection.and_then(plan.prepare);
  if (!accumulator) return fail(accumulator);
  if (const Status sampled = selection->sampled(); !sampled) return fail(sampled);
  if (!*accumulator) return selection;
  if (opened->accumulated) {
    if ((*accumulator)->accepts(*opened->accumulated)) {
      (*accumulator)->merge(*opened->accumulated);
      return selection;
    }
    logVerbose("the files' first records are unlike the rest, so the scan is done again");
  }
  const auto onProgress = [&](double share) {
    context.progress(plan.stage, share);
    if (plan.onMerged) plan.onMerged(*selection);
  };
  // Each thread holds tables for every feature, and merging them is work for one.
  constexpr std::size_t kFeaturesOfAllThreads = 12'000;
  const std::size_t threads =
      std::min(threadCount(), std::max<std::size_t>(2, kFeaturesOfAllThreads / (selection->readings.keyCount() + 1)));
  return scan(*selection->dataset, selection->records, **accumulator, {context.stop, onProgress, threads}).map([&] {
    return std::move(*selection);
  });
}

}  // namespace rs
