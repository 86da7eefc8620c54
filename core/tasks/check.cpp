#include "core/tasks/check.h"

#include <chrono>

#include "core/base/output.h"
#include "core/base/text.h"
#include "core/checks/dry_run/preflight.h"
#include "core/checks/files/container_rules.h"
#include "core/spec/write/infer.h"

namespace rs {
namespace {

Status refuseOutput(const CheckRequest& request, const Dataset& dataset) {
  if (!request.output) return {};
  return refuseInput(dataset, *request.output).and_then([&] {
    return request.labels ? refuseOverwrite(std::array{request.labels->path}, *request.output) : Status();
  });
}

/// The checks that share a pass.
struct Checkers {
  std::optional<Analyzer> analyzer;
  std::optional<DryRunner> spec;
  std::optional<Preflight> model;

  Result<AccumulatorPtr> prepare(const CheckRequest& request, const Selection& data) {
    if (const Status safe = refuseOutput(request, *data.dataset); !safe) return fail(safe);
    std::vector<AccumulatorPtr> all;
    if (request.model) {
      auto plan = request.model->planFor(data);
      if (!plan) return fail(plan);
      all.push_back(model.emplace(*data.dataset, std::move(*plan)).accumulator());
    }
    if (request.spec) all.push_back(spec.emplace(*data.dataset, *request.spec).accumulator());
    if (request.runsRules && !request.earlier.analysis)
      all.push_back(analyzer.emplace(*data.dataset, data.readings, request.labels).accumulator());
    return all.empty() ? nullptr : groupOf(std::move(all));
  }
};

Result<Selection> scanToCheck(const CheckRequest& request, Checkers& checkers, const TaskContext& context) {
  const SelectOptions options{.verifyAgain = request.judgesFiles,
                              .judgesFiles = request.judgesFiles,
                              .needsReadings = request.runsRules || request.model};
  using Clock = std::chrono::steady_clock;
  Clock::time_point due = Clock::now() + std::chrono::milliseconds(300);
  const auto tellPartial = [&](const Selection& data) {
    const Clock::time_point start = Clock::now();
    if (!request.onPartial || !checkers.analyzer || start < due) return;
    request.onPartial(checkers.analyzer->partial(*data.dataset));
    due = Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(500), (Clock::now() - start) * 10);
  };
  const auto prepare = [&](const Selection& data) { return checkers.prepare(request, data); };
  return selectAndScan(request.data, options, {"Checking", prepare, tellPartial}, context);
}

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
  return locateFindings(*analysis, *data.dataset, data.records, data.readings, request.listed, {context.stop}).map([&] {
    return std::move(*analysis);
  });
}

}  // namespace

Result<CheckOutcome> runCheck(const CheckRequest& request, const TaskContext& context) {
  // First, so that code which does not load is told of before a long scan.
  if (request.function) {
    context.progress("Starting Python", 0);
    if (const auto started = request.function->start(context.stop); !started) return fail(started);
  }
  Checkers checkers;
  const auto data = scanToCheck(request, checkers, context);
  // The checkers may have been prepared from a few of the files.
  if (const Status safe = data ? refuseOutput(request, *data->dataset) : Status(); !safe) return fail(safe);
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
  if (const Status sampled = data->sampled(); !sampled) return fail(sampled);
  sortBySeverity(findings);
  outcome.silenced = dropSilenced(findings, request.silences);
  return outcome;
}

Result<CheckOutcome> runWholeCheck(const CheckRequest& request, const TaskContext& context) {
  auto outcome = runCheck(request, context);
  if (outcome && !outcome->analysis.complete) return fail("stopped before every record was checked");
  return outcome;
}

}  // namespace rs
