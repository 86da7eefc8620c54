#include "core/checks/analysis.h"

#include "core/base/text.h"
#include "core/checks/container_rules.h"
#include "core/checks/repeats.h"
#include "core/checks/rules/rules.h"
#include "core/dataset/samples.h"
#include "core/query/find.h"

namespace rs {
namespace {

struct AnalysisState {
  /// Those that hold for any records, then those about Examples.
  std::vector<RulePtr> general;
  std::vector<RulePtr> ofExamples;
  Flags flags;
  FingerprintSorter fingerprints;
};

std::vector<RulePtr> exampleRules(const Dataset& dataset, const AnalysisOptions& options) {
  constexpr std::size_t kSampledRecords = 500;
  const std::vector<std::string> payloads = sampledPayloads(dataset, kSampledRecords, 16 << 20);
  const std::vector<Example> samples(payloads.begin(), payloads.end());
  return {missingFeatureRule(),
          emptyFeatureRule(),
          mixedTypeRule(),
          oddLengthRule(),
          notFiniteRule(),
          unevenListsRule(samples),
          oddShapeRule(),
          sizeMismatchRule(),
          brokenImageRule(),
          brokenValueRule(),
          wrongFormatRule(),
          blankImageRule(),
          badBoxRule(options.readings),
          sortedByLabelRule(),
          unknownLabelRule(samples, options.labels)};
}

class RuleWatcher final : public PieceWatcher {
 public:
  explicit RuleWatcher(AnalysisState& state) : state_(state) {
    for (const auto* rules : {&state.general, &state.ofExamples}) {
      for (const RulePtr& rule : *rules) (rule->watchesAll() ? awake_ : asleep_).push_back(rule.get());
    }
  }

  void meet(Bytes key) override {
    std::erase_if(asleep_,
                  [&](const Rule* rule) { return rule->watches(key) && awake_.emplace_back(rule) != nullptr; });
  }

  void see(const ScannedRecord& scanned) override {
    fingerprints_.push_back({scanned.hash, scanned.record.number});
    for (const Rule* rule : awake_) rule->inspect(scanned, flags_);
  }

  void merge(std::size_t fileGroup) override {
    state_.fingerprints.add(fingerprints_);
    state_.flags.merge(flags_, fileGroup);
  }

 private:
  AnalysisState& state_;
  std::vector<const Rule*> awake_;
  std::vector<const Rule*> asleep_;
  Flags flags_;
  std::vector<Fingerprint> fingerprints_;
};

/// What a features.json allows is ordinary variety, however rare.
void deferToHints(Findings& findings, const Readings& readings) {
  for (Finding& finding : findings) {
    const FeatureHint* const hint = finding.feature ? readings.hintOf(*finding.feature) : nullptr;
    if (hint == nullptr || finding.severity != Severity::Warning) continue;
    const bool lacking = finding.rule == "missing-feature" || finding.rule == "empty-feature";
    const bool allowed = (lacking && hint->optional) ||
                         ((finding.rule == "odd-length" || finding.rule == "empty-feature") && hint->variesInLength());
    if (!allowed) continue;
    finding.severity = Severity::Note;
    finding.message += " This is only a note, since features.json allows it.";
  }
}

Analysis analysisOf(const Dataset& dataset, const AnalysisState& state, const Readings& readings, Profile profile) {
  Analysis analysis{std::make_shared<const Profile>(std::move(profile)), containerFindings(dataset)};
  const Evidence evidence{dataset, *analysis.profile, state.flags, readings};
  for (const RulePtr& rule : state.general) rule->report(evidence, analysis.findings);
  for (const RulePtr& rule :
       holdsExamples(*analysis.profile) ? std::span(state.ofExamples) : std::span<const RulePtr>())
    rule->report(evidence, analysis.findings);
  if (analysis.profile->featuresLeftOut) analysis.findings.push_back(tooManyFeatures("checked"));
  deferToHints(analysis.findings, readings);
  sortBySeverity(analysis.findings);
  return analysis;
}

/// A second, lighter pass finds the records of the findings that have a filter. It ends as soon as it has them.
Status locateFindings(const Dataset& dataset, const RecordSet& records, const AnalysisOptions& options,
                      Findings& findings) {
  constexpr std::uint64_t kListedInAll = 4'000'000;
  std::vector<Search> searches;
  for (const Finding& finding : findings) {
    if (finding.filter.empty()) continue;
    const auto filter = Filter::parse(finding.filter);
    if (!filter) return fail("{}", filter.error().pointingInto(finding.filter).message);
    searches.push_back({*filter, finding.count});
  }
  const std::uint64_t listed =
      std::min(options.listed, std::max<std::uint64_t>(1000, kListedInAll / (searches.size() + 1)));
  const Status read = searchTogether(dataset, searches, records, listed, options.readings,
                                     {options.scan.stop, {}, options.scan.threads});
  auto search = searches.begin();
  for (Finding& finding : findings) {
    if (finding.filter.empty()) continue;
    const RecordSet flagged = std::exchange(finding.records, std::move(search->records));
    const std::uint64_t matched = finding.records.size();
    for (const Range& range : flagged.ranges()) finding.records.add(range);
    if (search->count) finding.count = *search->count + (finding.records.size() - matched);
    // The filter then tells only half the story.
    if (!flagged.empty()) finding.filter.clear();
    ++search;
  }
  return read;
}

}  // namespace

Finding tooManyFeatures(std::string_view done) {
  return {.rule = "too-many-features",
          .severity = Severity::Warning,
          .message = fmt::format("There are more than {} keys. Those met later were not {}.",
                                 grouped(Profile::kMaxFeatures), done),
          .fix = "If ids or words are used as keys, store them as the values of one feature."};
}

void sortBySeverity(Findings& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

Result<Analysis> analyzeRecords(const Dataset& dataset, const RecordSet& records, const AnalysisOptions& options) {
  AnalysisState state{{unparsableRule()}, exampleRules(dataset, options), {}, FingerprintSorter()};
  ProfileOptions profiling{options.scan, options.readings, [&] { return std::make_unique<RuleWatcher>(state); }};
  if (options.onPartial)
    profiling.onPartial = [&](Profile profile) {
      options.onPartial(analysisOf(dataset, state, options.readings, std::move(profile)));
    };

  auto profile = profileRecords(dataset, records, profiling);
  if (!profile) return fail(profile);
  const auto repeats = repeatsAmong(state.fingerprints, options.scan.stop);
  if (!repeats) return fail(repeats);
  Analysis analysis = analysisOf(dataset, state, options.readings, std::move(*profile));
  if (repeats->records.size() > 0 && !options.scan.stop.stop_requested())
    analysis.findings.push_back(duplicateFinding(*repeats, analysis.profile->records - analysis.profile->damaged));
  if (options.onPartial) options.onPartial(analysis);
  if (const Status located = locateFindings(dataset, records, options, analysis.findings); !located)
    return fail(located);

  analysis.complete = !options.scan.stop.stop_requested();
  return analysis;
}

}  // namespace rs
