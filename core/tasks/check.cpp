#include "core/tasks/check.h"

#include "core/base/text.h"
#include "core/checks/compare/near_copies.h"
#include "core/checks/files/container_rules.h"
#include "core/project/acceptance.h"
#include "core/spec/write/infer.h"
#include "core/tasks/checkers.h"

namespace rs {
namespace {

void leaveUnlocated(Analysis& analysis) {
  const auto count =
      std::ranges::count_if(analysis.findings, [](const Finding& each) { return each.filter.has_value(); });
  if (count == 0) return;
  analysis.findings.push_back(
      {.rule = Rule::NotJudged,
       .message = fmt::format("The records of {} were not looked up, since that would fetch the data again.",
                              counted(count, "finding")),
       .fix = "Each has a filter, which lists them with `find --where`, or with Show records in the window."});
}

Result<Analysis> finishAnalysis(const CheckRequest& request, const Checkers& checkers, const Selection& data,
                                const TaskContext& context) {
  if (request.earlier.analysis) return *request.earlier.analysis;
  if (!checkers.analyzer) return Analysis{nullptr, containerFindings(*data.dataset), !context.stop.stop_requested()};
  auto analysis = checkers.analyzer->finish(*data.dataset, context.stop);
  if (!analysis) return analysis;
  if (request.onPartial) request.onPartial(*analysis);
  // A second look at more than the cache holds would fetch it all again.
  if (const FileList& list = data.dataset->fileList(); list.head == 0 && list.outgrowsCache && !list.onlyLooking) {
    analysis->complete = !context.stop.stop_requested();
    leaveUnlocated(*analysis);
    return analysis;
  }
  const bool hasAccepted = request.data.project && !request.data.project->accepted.empty();
  return locateFindings(*analysis, *data.dataset, data.records, data.readings,
                        hasAccepted ? UINT64_MAX : request.listed, {context.stop})
      .map([&] { return std::move(*analysis); });
}

Result<CheckOutcome> leaveOutAccepted(CheckOutcome outcome, const ProjectPtr& project, const TaskContext& context) {
  if (!project || !outcome.analysis.complete) return outcome;
  for (const Finding& finding : std::exchange(outcome.analysis.findings, {})) {
    const auto rest = withoutAccepted(finding, project->accepted, *outcome.data.dataset, {context.stop});
    if (!rest) return fail(rest);
    *rest ? outcome.analysis.findings.push_back(**rest) : void(++outcome.accepted);
  }
  return outcome;
}

Result<CheckOutcome> checkSaved(const CheckRequest& request, const SavedScanPtr& scan) {
  const auto data = selectSaved(
      request.data, scan, request.labels || request.spec || request.model || request.function || request.nearCopies);
  if (!data) return fail(data);
  if (const Status safe = request.output ? refuseInput(*scan->dataset, *request.output) : Status(); !safe)
    return fail(safe);
  CheckOutcome outcome{*data, scan->analysis, scan->specRun};
  Findings& findings = outcome.analysis.findings;
  outcome.silenced = dropSilenced(findings, scan->silences) + dropSilenced(findings, request.silences);
  return outcome;
}

}  // namespace

Result<CheckOutcome> runCheck(const CheckRequest& request, const TaskContext& context) {
  const auto saved = savedScanOf(request.data, context.stop, Fetches::Nothing);
  if (!saved) return fail(saved);
  if (*saved && !request.data.dataset)
    return checkSaved(request, *saved).and_then([&](CheckOutcome outcome) {
      return leaveOutAccepted(std::move(outcome), request.data.project, context);
    });
  Checkers checkers;
  const auto data = checkers.scan(request, context);
  auto analysis =
      data.and_then([&](const Selection& scanned) { return finishAnalysis(request, checkers, scanned, context); });
  if (!analysis) return fail(analysis);
  CheckOutcome outcome{*data, std::move(*analysis)};
  if (checkers.spec) outcome.specRun = checkers.spec->finish(*data->dataset, data->records, context.stop);
  if (checkers.model) outcome.modelRun = checkers.model->finish(*data->dataset, data->records, context.stop);

  Findings& findings = outcome.analysis.findings;
  if (request.earlier.spec) deferToSpec(findings, *request.earlier.spec);
  findings.insert(findings.end(), request.earlier.findings.begin(), request.earlier.findings.end());
  for (std::optional<DryRun>* run : {&outcome.specRun, &outcome.modelRun}) {
    if (!*run) continue;
    for (Finding& finding : (*run)->findings) {
      // The dry run has seen only one record of that key.
      if (const ProfilePtr& profile = outcome.analysis.profile; finding.keyToParse && profile)
        finding.code = inferredEntryCode(*data->dataset, *profile, *finding.keyToParse, data->readings);
    }
    sortBySeverity((*run)->findings);
    deferToSpec(findings, (*run)->spec);
    findings.insert(findings.begin(), (*run)->findings.begin(), (*run)->findings.end());
  }
  if (request.function) {
    auto run =
        runFunction(*data->dataset, data->records, *request.function, request.batch, context.scanning("Running"));
    if (!run) return fail(run);
    findings.insert(findings.begin(), run->findings.begin(), run->findings.end());
    outcome.functionRun = std::move(*run);
  }
  if (request.nearCopies) {
    const auto copies =
        findNearCopies(*data->dataset, data->records, data->readings, context.scanning("Comparing pictures"));
    if (!copies) return fail(copies);
    findings.insert(findings.end(), copies->begin(), copies->end());
  }
  if (const Status sampled = data->sampled(); !sampled) return fail(sampled);
  sortBySeverity(findings);
  outcome.silenced = dropSilenced(findings, request.silences);
  return leaveOutAccepted(std::move(outcome), request.data.project, context);
}

Result<CheckOutcome> runWholeCheck(const CheckRequest& request, const TaskContext& context) {
  auto outcome = runCheck(request, context);
  if (outcome && !outcome->analysis.complete) return fail("stopped before every record was checked");
  return outcome;
}

Result<std::size_t> runAccept(CheckRequest request, const Project::Edit& also, const TaskContext& context) {
  // Those that are accepted by their count need the whole count.
  const auto bare = std::make_shared<Project>(*request.data.project);
  bare->accepted.clear();
  request.data.project = bare;
  request.listed = UINT64_MAX;
  const auto checked = runWholeCheck(request, context);
  if (!checked) return fail(checked);
  Acceptances all;
  for (const Finding& finding : checked->analysis.findings) {
    if (const Status added = addAcceptance(all, finding, *checked->data.dataset, {context.stop}); !added)
      return fail(added);
  }
  return Project::update(bare->path,
                         [&](ProjectEditor& editor) {
                           for (const auto& [key, acceptance] : all) editor.accept(key, acceptance);
                           also(editor);
                         })
      .map([&](const ProjectPtr&) { return checked->analysis.findings.size(); });
}

}  // namespace rs
