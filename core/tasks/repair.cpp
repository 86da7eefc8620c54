#include "core/tasks/repair.h"

#include "core/base/text.h"
#include "core/checks/files/container_rules.h"
#include "core/dataset/places.h"
#include "core/profile/describe.h"
#include "core/project/tags.h"
#include "core/storage/address.h"
#include "core/tasks/compare.h"

namespace rs {
namespace {

/// It would become a part of the dataset that it is a copy of.
Status refuseInsideInput(const DataRequest& data, const Path& output) {
  std::error_code ignored;
  const std::string whole = weakly_canonical(Path(wholeName(output)), ignored).native() + '/';
  for (const std::string& name : data.dataset ? data.dataset->fileList().names : data.names) {
    if (!isAddress(name) && whole.starts_with(weakly_canonical(Path(wholeName(name)), ignored).native() + '/'))
      return fail("{} is in the dataset's own folder; name a folder outside {}", output.string(), name);
  }
  return requireLocalOutput(output.native());
}

Result<RecordSet> leaksInto(const Selection& data, const std::string& source, const TaskContext& context) {
  CompareRequest request{{DataRequest{{source}}, data.request()}};
  RecordSet among = data.dataset->allRecords();
  if (const RecordSet split = recordsOfSplit(*data.dataset, source); !split.empty()) {
    request.sides[0] = data.request();
    request.sides[0].records = split;
    among = among.without(split);
    if (among.empty()) return fail("the dataset has no other split");
  }
  request.sides[1].records = among;
  const auto compared = runCompare(request, context);
  if (!compared) return fail(compared);
  if (!compared->comparison.leaksJudged) return fail("leaks cannot be judged against a scan that has no fingerprints");
  for (const auto& shard :
       request.sides[0].dataset ? std::vector<std::shared_ptr<const Shard>>() : compared->sides[0].dataset->shards()) {
    if (!refuseInput(*data.dataset, shard->file.path) && !isAddress(shard->file.path.native()))
      return fail("{} is a part of this dataset, which would all be dropped; name its split",
                  shard->file.path.string());
  }
  RecordSet leaked;
  for (const Finding& finding : compared->comparison.findings) {
    if (finding.rule != Rule::Leak || finding.severity == Severity::Note) continue;
    const auto records = allRecordsOf(finding, *data.dataset, among, data.querying({context.stop}));
    if (!records) return records;
    leaked.add(*records);
  }
  return leaked;
}

std::uint64_t changedTags(const Selection& data, const Copied& copied, const TaskContext& context) {
  if (!data.project || data.project->tagged.empty()) return 0;
  RecordSet changed;
  for (const StepEffect& effect : copied.effects) changed.add(effect.dropped == 0 ? effect.records : RecordSet());
  const auto records = fingerprintRecords(*data.dataset, changed, {context.stop}).value_or(std::vector<KnownRecord>());
  return std::ranges::count_if(
      records, [&](const KnownRecord& each) { return data.project->tagged.contains(each.fingerprint); });
}

}  // namespace

Result<RepairOutcome> runRepair(const RepairRequest& request, const TaskContext& context) {
  const DataRequest& wanted = request.check.data;
  auto folder = !request.output ? nullptr : refuseInsideInput(wanted, *request.output).and_then([&] {
    return OutputFolder::create(*request.output);
  });
  if (!folder) return fail(folder);
  const bool looksInside =
      std::ranges::any_of(request.steps, [](const RepairStep& step) { return step.kind < RepairStep::Kind::Drop; });
  // A copy should not rest on a cached index.
  const auto data = selectRecords(wanted, {.verifyAgain = true, .needsReadings = looksInside}, context);
  if (!data) return fail(data);
  const Dataset& dataset = *data->dataset;
  const auto analysis = [&] {
    CheckRequest check = request.check;
    check.data = {.dataset = data->dataset, .readings = data->readings};
    check.listed = UINT64_MAX;
    // What is asked for by name is mended, even if it was silenced or accepted.
    check.silences.clear();
    return runWholeCheck(check, context).map([](CheckOutcome outcome) { return std::move(outcome.analysis); });
  };
  const auto leaksFrom = [&](const std::string& source) { return leaksInto(*data, source, context); };
  const auto plan =
      planRepair(data->dataset, request.steps, {analysis, leaksFrom, dataset.allRecords().without(data->records)},
                 data->querying(context.scanning("Planning")));
  auto copied = plan.and_then([&](const RepairPlanPtr& made) {
    return writeCopy(*made, data->records, folder->get(), context.scanning(request.output ? "Writing" : "Counting"));
  });
  if (!copied) return fail(copied);
  RepairOutcome outcome{*plan, std::move(*copied)};
  if (outcome.copied.damaged > 0)
    outcome.warnings.push_back(fmt::format("Left out {}.", counted(outcome.copied.damaged, "damaged record")));
  if (const auto losses = lossesOf(dataset, outcome.copied.damaged); !losses.empty())
    outcome.warnings.push_back(fmt::format("Part of the input could not be read: {}.", listText(losses)));
  if (const auto orphans = changedTags(*data, outcome.copied, context); orphans > 0)
    outcome.warnings.push_back(fmt::format("{} changed, and will have no tag in the copy.",
                                           counted(orphans, "tagged record is", "tagged records are")));
  const auto changesKeys = [](const RepairStep& step) {
    return step.kind == RepairStep::Kind::Drop || step.kind == RepairStep::Kind::Rename;
  };
  if (std::error_code ignored;
      std::ranges::any_of(request.steps, changesKeys) && (exists(commonFolderOf(dataset) / "features.json", ignored) ||
                                                          exists(commonFolderOf(dataset) / "schema.pbtxt", ignored)))
    outcome.warnings.emplace_back("The features.json or schema.pbtxt is copied as it is, with the old keys.");
  if (!request.output) return outcome;
  if (outcome.copied.records == 0) return fail("no record is left, so nothing was written");
  const auto notCarried = carrySidecars(dataset, outcome.copied.splits, **folder,
                                        wanted.project ? wanted.project->path : Path(), context.stop);
  if (!notCarried) return fail(notCarried);
  outcome.warnings.insert(outcome.warnings.end(), notCarried->begin(), notCarried->end());
  if (context.stop.stop_requested()) return fail("stopped; nothing was written");
  if (const Status committed = (*folder)->commit(); !committed) return fail(committed);
  if (!request.checksCopy) return outcome;

  CheckRequest check{.data = {.views = data->readings.views(), .checksKeys = false, .translator = wanted.translator},
                     .labels = request.check.labels,
                     .silences = request.check.silences};
  if (!looksInside) check.data.views = withViews({}, wanted).views();
  check.data.names = {request.output->native()};
  auto checked = runWholeCheck(check, {context.stop, context.onProgress});
  if (checked) {
    outcome.left = std::move(checked->analysis.findings);
  } else {
    outcome.warnings.push_back(
        fmt::format("The copy is whole, and was not checked: {}.", printable(checked.error().message)));
  }
  return outcome;
}

std::string effectText(const RepairPlan::Step& step, const StepEffect& effect) {
  std::vector<std::string> parts;
  if (effect.changed > 0) parts.push_back("changes " + grouped(effect.changed));
  if (effect.dropped > 0) parts.push_back("drops " + grouped(effect.dropped));
  if (effect.skipped > 0) parts.push_back(fmt::format("has no value in {}", grouped(effect.skipped)));
  return parts.empty() && step.start ? "changes nothing" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace rs
