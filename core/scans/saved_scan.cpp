#include "core/scans/saved_scan.h"

#include "core/base/text.h"
#include "core/checks/analysis/repeats.h"
#include "core/checks/analysis/rule_runner.h"
#include "core/query/find.h"
#include "core/scans/merging.h"
#include "core/scans/scanned_files.h"
#include "core/storage/address.h"

namespace rs {
namespace {

void locateByTrait(Findings& findings, const RecordsByTrait& byTrait, const Dataset& dataset) {
  std::size_t unlocated = 0;
  for (Finding& finding : findings) {
    if (!finding.filter) continue;
    if (Search search{*finding.filter, finding.count}; byTrait.answer(search, dataset)) {
      adoptMatches(finding, std::move(search));
    } else {
      ++unlocated;
    }
  }
  if (unlocated == 0) return;
  findings.push_back(
      {.rule = Rule::NotJudged,
       .message = fmt::format("The scan does not list the records of {}.", counted(unlocated, "finding")),
       .fix = "Each has a filter, which finds them in the data: use `find --where`, or Show records in the window."});
}

void addRepeats(Findings& findings, const ScanState& state, const SavedScan& scan) {
  const auto& [count, records, original] = state.repeats;
  if (count > 0) {
    findings.push_back(duplicateFinding(count, scan.dataset->numbersOf(records.ids), scan.dataset->numberOf(original),
                                        *scan.analysis.profile));
  }
  if (state.repeatsAreWhole) return;
  findings.push_back({.rule = Rule::NotJudged,
                      .message = "Repeats across files were not judged, since the scans were merged without their "
                                 "fingerprints. Only those within each scan were.",
                      .fix = "Make each scan with --fingerprints, and merge them again."});
}

/// What the scans could not learn alike, each from its own records.
void addUnlearned(Findings& findings, const ScanState& state, const RuleRunner& rules, const Profile& profile) {
  for (const std::string& key : state.disputedKeys) {
    findings.push_back({.rule = Rule::NotJudged,
                        .message = fmt::format("The scans guessed differently what {} holds, so its dtypes and shapes "
                                               "are not those of one guess.",
                                               quoteName(key)),
                        .fix = "State it with --as when you scan, or scan the files together.",
                        .feature = key});
  }
  constexpr std::uint64_t kEnoughToLearnFrom = 20;
  const auto mayRunInParallel = [&](const FeatureProfile& feature) {
    const SizeCounts& lengths = feature.recordLengths();
    return lengths.classes.size() > 2 && !rules.inspectedByLearning(feature.key);
  };
  if (state.scans < 2 || profile.examples / state.scans >= kEnoughToLearnFrom ||
      std::ranges::count_if(profile.features, mayRunInParallel) < 2)
    return;
  findings.push_back({.rule = Rule::NotJudged,
                      .message = "Whether lists keep step with each other was not judged: each scan had too few "
                                 "records to show which of them run in parallel.",
                      .fix = "Scan more of the files together."});
}

Finding findingOf(const Verdict& verdict, const Dataset& dataset) {
  Finding finding = verdict.finding;
  finding.records = dataset.numbersOf(verdict.records.ids);
  if (finding.count && verdict.isMerged) {
    finding.message = fmt::format("In the scan from {} on, which numbers its own records: {} In all, {} in {}.",
                                  quoteName(Path(verdict.origin).filename().string()), finding.message,
                                  counted(*finding.count, "record"), counted(verdict.scans, "scan"));
  }
  return finding;
}

void addDryRuns(Findings& findings, const ScanState& state, SavedScan& scan) {
  if (state.dryRunner) {
    DryRun& run = scan.specRun.emplace(state.dryRunner->finish(*scan.dataset, scan.records, {}));
    sortBySeverity(run.findings);
    deferToSpec(findings, run.spec);
    findings.insert(findings.begin(), run.findings.begin(), run.findings.end());
  }
  ParseSpec ofModel;
  for (const std::string& key : state.modelKeys) ofModel.features.push_back({.key = key});
  deferToSpec(findings, ofModel);
  for (auto place = findings.begin(); const Verdict& verdict : state.verdicts)
    place = findings.insert(place, findingOf(verdict, *scan.dataset)) + 1;
}

}  // namespace

Result<SavedScanPtr> finishScan(MergedScan& merged, std::span<const std::string> names, const std::stop_token& closed,
                                bool onlyLooking) {
  const auto& [head, state, fingerprints] = merged;
  std::vector<std::string> shown;
  for (const std::string& name : names) shown.push_back(publicName(name));
  if (head.content != ScanHead::Content::Scan)
    return fail("{} holds only fingerprints or their repeats; merge it with the scans of its files", shown[0]);
  auto [dataset, losses] =
      datasetOfScan(head, {.names = std::move(shown), .onlyLooking = onlyLooking, .closed = closed});
  const auto scan = std::make_shared<SavedScan>(SavedScan{
      .dataset = dataset, .readings = state.readings, .silences = head.silences, .losses = std::move(losses)});
  for (const char* option : {"--records", "--where"}) {
    if (const auto chosen = head.options.find(option); chosen != head.options.end())
      scan->choice += fmt::format("{}{} {}", scan->choice.empty() ? "" : " ", option, chosen->second);
  }

  const Analyzer analyzer(state.readings, head.labelsName ? std::optional(LabelMap{*head.labelsName}) : std::nullopt);
  analyzer.accumulator()->merge(*state.analyzer->accumulator());
  const RecordsByTrait& byTrait = analyzer.rules().byTrait();
  scan->records = scan->choice.empty() ? dataset->allRecords() : dataset->numbersOf(byTrait.examples().ids);
  scan->analysis = analyzer.partial(*dataset);
  scan->analysis.complete = true;

  Findings& findings = scan->analysis.findings;
  if (!scan->choice.empty() && scan->analysis.profile->records == 0) {
    findings.push_back({.rule = Rule::NotJudged,
                        .message = fmt::format("No record was chosen by {}.", printable(scan->choice)),
                        .fix = "Check the spelling of its keys."});
  }
  addRepeats(findings, state, *scan);
  locateByTrait(findings, byTrait, *dataset);
  addUnlearned(findings, state, analyzer.rules(), *scan->analysis.profile);
  addDryRuns(findings, state, *scan);
  sortBySeverity(findings);
  return scan;
}

}  // namespace rs
