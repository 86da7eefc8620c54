#include "core/checks/dry_run/dry_run.h"

#include <set>

#include "core/base/text.h"
#include "core/checks/dry_run/spec_accumulator.h"

namespace rs {
namespace {

void settleOp(ParseSpec& spec, std::span<const Example> samples) {
  for (FeatureSpec& feature : spec.op == ParseSpec::Op::Unsaid ? std::span(spec.features) : std::span<FeatureSpec>()) {
    feature.isList =
        feature.form != FeatureSpec::Form::Fixed && std::ranges::any_of(samples, [&](const Example& example) {
          return example.findList(feature.key) != nullptr && example.find(feature.key) == nullptr;
        });
  }
  if (std::ranges::any_of(spec.features, &FeatureSpec::isList)) spec.op = ParseSpec::Op::SequenceExample;
  addRefusals(spec);
}

/// An optional key that no record has is read as its default in silence, which is worth a word if it looks misspelt.
std::optional<Finding> neverFound(const FeatureSpec& wanted, std::span<const std::string> unasked,
                                  const DryRunOptions& options) {
  const auto near = nearestName(wanted.key, unasked);
  if (!near || options.only) return std::nullopt;
  return Finding{.rule = Rule::MissingFeature,
                 .message = fmt::format("{} asks for {}, which no record has; the nearest key is {}.", options.asker,
                                        quoteName(wanted.key), quoteName(*near)),
                 .effect = "Parsing succeeds, and gives its default or an empty list every time.",
                 .fix = "Check the spelling of the key.",
                 .feature = wanted.key};
}

void reportUnjudgedValues(const Flags& flags, std::size_t place, DryRun& run) {
  const std::string& key = run.spec.features[place].key;
  for (const std::string_view reason : {kValuePastLimit, kValueNotJudged}) {
    const FlaggedRecords& odd = flags.of(reason, SpecAccumulator::flagKey(place));
    if (odd.tally.count == 0) continue;
    const std::string part =
        fmt::format("the decoding of {} in {}", quoteName(key), counted(odd.tally.count, "record"));
    run.unjudged.push_back({part, key});
    run.findings.push_back(about(key, odd,
                                 {.rule = Rule::NotJudged,
                                  .severity = reason == kValuePastLimit ? Severity::Warning : Severity::Note,
                                  .message = fmt::format("Not judged: {}. {}", part, firstFlaggedText(odd)),
                                  .effect = "TensorFlow may or may not reject them.",
                                  .fix = "Run the parser or the model on these records to be sure."}));
  }
}

void report(const Dataset& dataset, const SpecAccumulator& sums, const Flags& flags,
            const std::map<std::string, std::string>& unasked, const RecordSet& records, const DryRunOptions& options,
            DryRun& run) {
  constexpr std::size_t kMaxCompared = 500;
  std::vector<std::string> unaskedKeys;
  for (const auto& [key, type] : unasked) unaskedKeys.push_back(key);
  for (std::size_t place = 0; place < run.spec.features.size(); ++place) {
    const FeatureSpec& wanted = run.spec.features[place];
    const SpecTally& tally = sums.tallies[place];
    reportUnjudgedValues(flags, place, run);
    const FlaggedRecords& odd = flags.of(kSpecFault, SpecAccumulator::flagKey(place));
    SpecRow& row = run.rows.emplace_back(
        SpecRow{wanted.key, wanted.text(), tally.foundText(wanted.isList), odd.tally.count, odd.records});
    if (!wanted.refusal.empty()) {
      row.count = run.rejected = sums.records;
      row.records = records;
      run.findings.push_back(about(wanted.key, {{row.count}, records},
                                   {.rule = Rule::SpecMismatch,
                                    .severity = Severity::Error,
                                    .message = fmt::format("TensorFlow refuses the entry for {}: {}. The data has {}.",
                                                           quoteName(wanted.key), wanted.refusal, row.found),
                                    .effect = "It fails before it reads a record.",
                                    .fix = "Mend the entry. `recordscope spec` writes one that fits the data."}));
    } else if (odd.tally.count > 0) {
      run.findings.push_back(
          about(wanted.key, odd,
                SpecMismatch{wanted, tally, options.asker, sums.records, dataset, options.knownOfWanted}.finding()));
    } else if (tally.absent == sums.records && sums.records > 0 && place < kMaxCompared) {
      if (auto note = neverFound(wanted, unaskedKeys, options)) run.findings.push_back(std::move(*note));
    }
  }
  for (const auto& [key, type] : unasked) run.rows.push_back({key, "", type});
  if (const FlaggedRecords& odd = flags.of(kRecordFault, ""); odd.tally.count > 0) {
    run.findings.push_back(
        {.rule = Rule::SpecMismatch,
         .severity = Severity::Error,
         .message = fmt::format("{} of {} cannot be parsed under any spec: they are not laid out as an Example is.",
                                grouped(odd.tally.count), counted(sums.records, "record")),
         .effect = "Parsing fails on each: \"Could not parse example input\".",
         .error = TensorFlowError::NotAnExample,
         .fix = "Write each record as a serialized tf.train.Example, or read them as what they are.",
         .count = odd.tally.count,
         .records = odd.records});
  }
}

}  // namespace

DryRunner::DryRunner(const Dataset& dataset, ParseSpec spec, DryRunOptions options) : options_(std::move(options)) {
  const std::vector<std::string> payloads = firstPayloads(dataset, kPayloadSample, 8 << 20);
  const std::vector<Example> samples(payloads.begin(), payloads.end());
  settleOp(spec, samples);
  unasked_ = unaskedKeysIn(samples, spec);
  sums_ = std::make_shared<SpecAccumulator>(std::make_shared<const ParseSpec>(std::move(spec)), options_.only);
}

DryRunner::DryRunner(ParseSpec spec)
    : sums_(std::make_shared<SpecAccumulator>(std::make_shared<const ParseSpec>(std::move(spec)), std::nullopt)) {}

Status DryRunner::merge(DryRunner& other) {
  // With no records, there was nothing to settle the spec by.
  if (sums_->records == 0) std::swap(*this, other);
  if (other.sums_->records == 0) return {};
  if (!sums_->accepts(*other.sums_))
    return fail("the spec's keys are feature lists in some of the files and not in others; scan them together");
  sums_->merge(*other.sums_);
  unasked_.merge(other.unasked_);
  return {};
}

AccumulatorPtr DryRunner::accumulator() const {
  return sums_;
}

DryRun DryRunner::finish(const Dataset& dataset, const RecordSet& records, const std::stop_token& stop) const {
  const Flags flags = sums_->flags.finish(dataset);
  DryRun run{.spec = sums_->spec(),
             .records = sums_->records,
             .rejected = sums_->rejected,
             .defaulted = flags.of(kAllDefaults, ""),
             .complete = !stop.stop_requested()};
  report(dataset, *sums_, flags, unasked_, records, options_, run);
  std::vector<Unjudged> unjudged = run.spec.unjudged;
  sums_->schema.report(dataset, run.findings, unjudged);
  addUnjudged(run, unjudged);
  return run;
}

Result<DryRun> dryRun(const Dataset& dataset, const RecordSet& records, ParseSpec spec, DryRunOptions options,
                      const ScanOptions& scanning) {
  const DryRunner runner(dataset, std::move(spec), std::move(options));
  return scan(dataset, records, *runner.accumulator(), scanning).map([&] {
    return runner.finish(dataset, records, scanning.stop);
  });
}

void deferToSpec(Findings& findings, const ParseSpec& spec) {
  const std::set<std::string_view> keys = keysOfSpec(spec);
  for (Finding& finding : findings) {
    const bool covered = finding.rule == Rule::MissingFeature || finding.rule == Rule::OddLength;
    if (!covered || finding.severity == Severity::Note || !keys.contains(finding.feature.value_or(""))) continue;
    finding.severity = Severity::Note;
    finding.message += " This is only a note, since the spec decides whether that is a fault.";
  }
}

}  // namespace rs
