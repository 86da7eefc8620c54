#include "core/checks/analysis/analysis.h"

#include "core/checks/analysis/repeats.h"
#include "core/checks/analysis/rule_runner.h"
#include "core/checks/files/container_rules.h"
#include "core/dataset/samples.h"
#include "core/profile/profiler.h"
#include "core/query/find.h"

namespace rs {
namespace {

constexpr std::size_t kSampledForRules = 500;

/// What a features.json allows is ordinary variety, however rare.
void deferToHints(Findings& findings, const Readings& readings) {
  for (Finding& finding : findings) {
    const FeatureHint* const hint = finding.feature ? readings.hintOf(*finding.feature) : nullptr;
    if (hint == nullptr || finding.severity != Severity::Warning) continue;
    const bool lacking = finding.rule == Rule::MissingFeature || finding.rule == Rule::EmptyFeature;
    const bool allowed =
        (lacking && hint->optional) ||
        ((finding.rule == Rule::OddLength || finding.rule == Rule::EmptyFeature) && hint->variesInLength());
    if (!allowed) continue;
    finding.severity = Severity::Note;
    finding.message += " This is only a note, since features.json allows it.";
  }
}

}  // namespace

Analyzer::Analyzer(const Dataset& dataset, Readings readings, const std::optional<LabelMap>& labels)
    : Analyzer(sampledPayloads(dataset, kSampledForRules, 16 << 20), std::move(readings), labels) {}

Analyzer::Analyzer(const std::vector<std::string>& sampled, Readings readings, const std::optional<LabelMap>& labels)
    : readings_(std::move(readings)) {
  const std::vector<Example> samples(sampled.begin(), sampled.end());
  rules_ = std::make_shared<RuleRunner>(RuleContext{samples, readings_, labels});
  profiler_ = std::make_shared<Profiler>(readings_, rules_);
}

AccumulatorPtr Analyzer::accumulator() const {
  return profiler_;
}

Analysis Analyzer::partial(const Dataset& dataset) const {
  Analysis analysis{std::make_shared<const Profile>(profiler_->profile(dataset)), containerFindings(dataset)};
  rules_->report(dataset, *analysis.profile, readings_, analysis.findings);
  if (analysis.profile->featuresLeftOut) analysis.findings.push_back(tooManyFeatures("checked"));
  deferToHints(analysis.findings, readings_);
  for (const Rule rule : rulesUnfitFor(dataset.fileList()))
    std::erase_if(analysis.findings, [rule](const Finding& each) { return each.rule == rule; });
  sortBySeverity(analysis.findings);
  return analysis;
}

Result<Analysis> Analyzer::finish(const Dataset& dataset, const std::stop_token& stop) const {
  const auto conflicts = rules_->conflicts().findings(dataset, stop);
  if (!conflicts) return fail(conflicts);
  return repeatsAmong(rules_->fingerprints(), dataset, stop).map([&](const Repeats& repeats) {
    Analysis analysis = partial(dataset);
    analysis.findings.insert(analysis.findings.end(), conflicts->begin(), conflicts->end());
    sortBySeverity(analysis.findings);
    if (repeats.records.size() > 0 && !stop.stop_requested())
      analysis.findings.push_back(
          duplicateFinding(repeats.records.size(), repeats.records.listed(), repeats.original, *analysis.profile));
    return analysis;
  });
}

void adoptMatches(Finding& finding, Search search) {
  const RecordSet flagged = std::exchange(finding.records, std::move(search.records));
  const std::uint64_t matched = finding.records.size();
  finding.records.add(flagged);
  finding.places.merge(search.places);
  if (flagged.empty()) finding.tellFirstPlace();
  if (search.count) finding.count = *search.count + (finding.records.size() - matched);
  // The filter then matches only some of its records.
  if (!flagged.empty()) finding.filter.reset();
}

Status locateFindings(Analysis& analysis, const Dataset& dataset, const RecordSet& records, const Readings& readings,
                      std::uint64_t listed, const ScanOptions& options) {
  constexpr std::uint64_t kListedInAll = 4'000'000;
  std::vector<Search> searches;
  for (const Finding& finding : analysis.findings) {
    if (finding.filter) searches.push_back({*finding.filter, finding.count});
  }
  listed = std::min(listed, std::max(kListedRecords, kListedInAll / (searches.size() + 1)));
  const Status read = searchTogether(dataset, searches, records, listed, readings, {options.stop, {}, options.threads});
  auto search = searches.begin();
  for (Finding& finding : analysis.findings) {
    if (finding.filter) adoptMatches(finding, std::move(*search++));
    // What many records have is no outlier, but a part of the feature that has a scale of its own.
    if (finding.rule == Rule::Outlier && finding.records.size() > std::max<std::uint64_t>(3, records.size() / 20))
      finding.severity = Severity::Note;
  }
  sortBySeverity(analysis.findings);
  analysis.complete = !options.stop.stop_requested();
  return read;
}

Result<RecordSet> allRecordsOf(const Finding& finding, const Dataset& dataset, const RecordSet& among,
                               const QueryOptions& options) {
  if (finding.count <= finding.records.size()) return finding.records.among(among);
  if (!finding.filter)
    return fail("too many records have the finding {} to list them all; take a part at a time",
                quoteName(ruleName(finding.rule)));
  return findRecords(dataset, *finding.filter, among, options).map_error([](const ExpressionError& error) {
    return Error{error.message};
  });
}

Result<Analysis> analyzeRecords(const Dataset& dataset, const RecordSet& records, const Readings& readings,
                                const ScanOptions& options) {
  const Analyzer analyzer(dataset, readings);
  auto analysis = scan(dataset, records, *analyzer.accumulator(), options).and_then([&] {
    return analyzer.finish(dataset, options.stop);
  });
  if (!analysis) return analysis;
  return locateFindings(*analysis, dataset, records, readings, kListedRecords, options).map([&] {
    return std::move(*analysis);
  });
}

Finding tooManyFeatures(std::string_view done) {
  return {.rule = Rule::TooManyFeatures,
          .severity = Severity::Warning,
          .message = fmt::format("There are more than {} keys. Those met later were not {}.",
                                 grouped(Profile::kMaxFeatures), done),
          .fix = "If ids or words are used as keys, store them as the values of one feature."};
}

std::vector<Rule> rulesUnfitFor(const FileList& list) {
  using enum Rule;
  const TranslatorPtr translator = list.knownTranslator();
  if (!translator || !translator->traits().isIrregular) return {};
  return {MissingFeature, EmptyFeature, OddLength, OddShape, UnevenLists, Frozen, Outlier, SortedByLabel};
}

}  // namespace rs
