#include "core/tasks/open.h"

#include "core/dataset/open.h"
#include "core/dataset/peek.h"
#include "core/scans/merging.h"
#include "core/tasks/check.h"

namespace rs {
namespace {

Result<OpenOutcome> openAndCheck(FileList list, const OpenRequest& request, TaskContext context) {
  DatasetPtr indexed;
  context.onIndexed = [&indexed, onIndexed = context.onIndexed](const DatasetPtr& partial) {
    indexed = partial;
    if (onIndexed) onIndexed(partial);
  };
  auto checked = runWholeCheck(
      {.data = {.views = request.views, .checksKeys = false, .files = std::move(list)}, .listed = UINT64_MAX}, context);
  if (checked) return OpenOutcome{checked->data.dataset, std::move(checked->analysis)};
  if (indexed && context.stop.stop_requested()) return OpenOutcome{indexed};
  return fail(checked);
}

}  // namespace

Result<OpenOutcome> runOpen(const OpenRequest& request, const TaskContext& context) {
  const auto unchecked = [](const DatasetPtr& dataset) { return OpenOutcome{dataset}; };
  if (std::ranges::all_of(request.names, isScan)) {
    auto merged = mergeScans(request.names, {.keepsFilesApart = false, .stop = context.stop});
    if (!merged) return fail(merged);
    return finishScan(*merged, request.names, request.closed, true).map([](const SavedScanPtr& scan) {
      return OpenOutcome{.dataset = scan->dataset, .scan = scan};
    });
  }
  auto list = listFiles(request.names, context.stop);
  if (!list) return fail(list);
  list->head = request.head;
  list->closed = request.closed;
  if (request.translator) list->translator = request.translator;
  if (request.head > 0 || list->remoteBytes() <= kSmallDownload)
    return openDataset(std::move(*list), {context.stop, context.onIndexed}).map(unchecked);
  if (request.whole) return openAndCheck(std::move(*list), request, context);
  list->onlyLooking = true;
  const auto seen = peekFurther(unreadDataset(std::move(*list)), 0, context.stop);
  if (seen && (*seen)->recordCount() == 0 && !(*seen)->complete())
    return fail(
        "the first files of {} hold no records, and the rest were not fetched; name those that do, as with a glob",
        request.names.front());
  return seen.map(unchecked);
}

}  // namespace rs
