#include "core/checks/dry_run/dry_run.h"

#include <set>

#include "core/base/text.h"
#include "core/checks/dry_run/schema_tally.h"
#include "core/checks/dry_run/spec_tally.h"

namespace rs {
namespace {

constexpr std::string_view kSpecFault = "feature";
constexpr std::string_view kRecordFault = "record";
constexpr std::string_view kAllDefaults = "defaults";
constexpr std::string_view kValueNotJudged = "not judged";
constexpr std::string_view kValuePastLimit = "past a limit";

/// A feature and a list may share a key, so flags go by the place in the spec.
std::string flagKey(std::size_t place) {
  return std::to_string(place);
}

struct DryRunSums {
  explicit DryRunSums(const ParseSpec& spec) : tallies(spec.features.size()), schema(spec.constraints) {}

  std::vector<SpecTally> tallies;
  SchemaTally schema;
  Flags flags;
  std::uint64_t records = 0;
  std::uint64_t rejected = 0;

  void add(const Record& record, SpecJudge& judge, std::optional<Fault> only) {
    ++records;
    schema.add(record);
    if (!judge.judge(record.payload)) {
      if (!only) flags.raise(kRecordFault, "", record.number);
      ++rejected;
      return;
    }
    bool rejects = false;
    bool hasAny = false;
    for (std::size_t place = 0; place < tallies.size(); ++place) {
      const ParsedEntry& seen = judge.entries()[place];
      tallies[place].see(seen);
      hasAny |= seen.present;
      if (seen.fault == Fault::None || seen.fault != only.value_or(seen.fault)) continue;
      if (seen.fault >= Fault::NotJudged) {
        flags.raise(seen.fault == Fault::PastLimit ? kValuePastLimit : kValueNotJudged, flagKey(place), record.number,
                    [&] { return judge.causeAt(place); });
        continue;
      }
      tallies[place].blame(record.number, seen, judge.causeAt(place));
      flags.raise(kSpecFault, flagKey(place), record.number);
      rejects |= isRejection(seen.fault);
    }
    rejected += rejects ? 1 : 0;
    if (!rejects && !hasAny) flags.raise(kAllDefaults, "", record.number);
  }

  void merge(const DryRunSums& piece) {
    for (std::size_t place = 0; place < tallies.size(); ++place) tallies[place].merge(piece.tallies[place]);
    schema.merge(piece.schema);
    flags.merge(piece.flags, 0);
    records += piece.records;
    rejected += piece.rejected;
  }
};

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

std::set<std::string_view> keysOfSpec(const ParseSpec& spec) {
  std::set<std::string_view> keys;
  for (const FeatureSpec& feature : spec.features) keys.insert(feature.key);
  return keys;
}

/// The keys of these records that are not asked for, with what each holds.
std::map<std::string, std::string> unaskedIn(std::span<const Example> examples,
                                             const std::set<std::string_view>& asked) {
  std::map<std::string, std::string> keys;
  for (const Example& example : examples) {
    for (const Feature& feature : example.features()) {
      if (asked.contains(feature.key)) continue;
      keys.try_emplace(std::string(feature.key),
                       feature.type == FeatureType::None ? "no kind" : dtypeName(dtypeOf(feature.type)));
    }
    for (const FeatureList& list : example.featureLists()) {
      if (!asked.contains(list.key)) keys.try_emplace(std::string(list.key), "steps");
    }
  }
  return keys;
}

Finding mismatchFinding(const Dataset& dataset, SpecMismatch mismatch, const std::set<std::string_view>& asked) {
  if (const auto absence = mismatch.tally.violations.find(Fault::Absent); absence != mismatch.tally.violations.end()) {
    RecordReader reader(dataset);
    const auto record = reader.read(absence->second.record);
    const Example example(record ? record->payload : Bytes());
    for (const auto& [key, type] : unaskedIn({&example, 1}, asked)) mismatch.unaskedKeys.push_back(key);
    const std::string& key = mismatch.wanted.key;
    mismatch.inOtherPart = mismatch.wanted.isList ? example.find(key) != nullptr : example.findList(key) != nullptr;
  }
  return mismatch.finding();
}

/// An optional key that no record has is read as its default in silence, which is worth a word if it looks misspelt.
std::optional<Finding> neverFound(const FeatureSpec& wanted, std::span<const std::string> unasked,
                                  const DryRunOptions& options) {
  const auto near = nearestName(wanted.key, unasked);
  if (!near || options.only) return std::nullopt;
  return Finding{.rule = "missing-feature",
                 .message = fmt::format("{} asks for {}, which no record has; the nearest key is {}.", options.asker,
                                        quoteName(wanted.key), quoteName(*near)),
                 .effect = "Parsing succeeds, and gives its default or an empty list every time.",
                 .fix = "Check the spelling of the key.",
                 .feature = wanted.key};
}

void reportUnjudgedValues(const DryRunSums& sums, std::size_t place, DryRun& run) {
  const std::string& key = run.spec.features[place].key;
  for (const std::string_view reason : {kValuePastLimit, kValueNotJudged}) {
    const FlaggedRecords& odd = sums.flags.of(reason, flagKey(place));
    if (odd.tally.count == 0) continue;
    const std::string part =
        fmt::format("the decoding of {} in {}", quoteName(key), counted(odd.tally.count, "record"));
    run.unjudged.push_back({part, key});
    run.findings.push_back(about(key, odd,
                                 {.rule = "not-judged",
                                  .severity = reason == kValuePastLimit ? Severity::Warning : Severity::Note,
                                  .message = fmt::format("Not judged: {}. {}", part, firstFlaggedText(odd)),
                                  .effect = "TensorFlow may or may not reject them.",
                                  .fix = "Run the parser or the model on these records to be sure."}));
  }
}

void report(const Dataset& dataset, const DryRunSums& sums, const std::map<std::string, std::string>& unasked,
            const RecordSet& records, const DryRunOptions& options, DryRun& run) {
  const std::set<std::string_view> asked = keysOfSpec(run.spec);
  constexpr std::size_t kMaxCompared = 500;
  std::vector<std::string> unaskedKeys;
  for (const auto& [key, type] : unasked) unaskedKeys.push_back(key);
  for (std::size_t place = 0; place < run.spec.features.size(); ++place) {
    const FeatureSpec& wanted = run.spec.features[place];
    const SpecTally& tally = sums.tallies[place];
    reportUnjudgedValues(sums, place, run);
    const FlaggedRecords& odd = sums.flags.of(kSpecFault, flagKey(place));
    SpecRow& row = run.rows.emplace_back(
        SpecRow{wanted.key, wanted.text(), tally.foundText(wanted.isList), odd.tally.count, odd.records});
    if (!wanted.refusal.empty()) {
      row.count = run.rejected = sums.records;
      row.records = records;
      run.findings.push_back(about(wanted.key, {{row.count}, records},
                                   {.rule = "spec-mismatch",
                                    .severity = Severity::Error,
                                    .message = fmt::format("TensorFlow refuses the entry for {}: {}. The data has {}.",
                                                           quoteName(wanted.key), wanted.refusal, row.found),
                                    .effect = "It fails before it reads a record.",
                                    .fix = "Mend the entry. `recordscope spec` writes one that fits the data."}));
    } else if (odd.tally.count > 0) {
      run.findings.push_back(
          about(wanted.key, odd, mismatchFinding(dataset, {wanted, tally, options.asker, sums.records}, asked)));
    } else if (tally.absent == sums.records && sums.records > 0 && place < kMaxCompared) {
      if (auto note = neverFound(wanted, unaskedKeys, options)) run.findings.push_back(std::move(*note));
    }
  }
  for (const auto& [key, type] : unasked) run.rows.push_back({key, "", type});
  if (const FlaggedRecords& odd = sums.flags.of(kRecordFault, ""); odd.tally.count > 0) {
    run.findings.push_back(
        {.rule = "spec-mismatch",
         .severity = Severity::Error,
         .message = fmt::format("{} of {} cannot be parsed under any spec: they are not laid out as an Example is.",
                                grouped(odd.tally.count), counted(sums.records, "record")),
         .effect = "Parsing fails on each: \"Could not parse example input\".",
         .fix = "Write each record as a serialized tf.train.Example, or read them as what they are.",
         .count = odd.tally.count,
         .records = odd.records});
  }
}

}  // namespace

Result<DryRun> dryRun(const Dataset& dataset, const RecordSet& records, ParseSpec spec, const DryRunOptions& options) {
  const std::vector<std::string> payloads = firstPayloads(dataset, kPayloadSample, 8 << 20);
  const std::vector<Example> samples(payloads.begin(), payloads.end());
  settleOp(spec, samples);
  DryRunSums sums(spec);
  const auto tryPiece = [&](Piece& piece) -> Delivery {
    const auto own = std::make_shared<DryRunSums>(spec);
    SpecJudge judge(spec);
    piece.forEach([&](const Record& record) {
      if (record.damage == nullptr) own->add(record, judge, options.only);
    });
    return [&sums, own] { sums.merge(*own); };
  };
  if (const Status read = scan(dataset, records, tryPiece, options.scan); !read) return fail(read);

  DryRun run{.spec = spec,
             .records = sums.records,
             .rejected = sums.rejected,
             .defaulted = sums.flags.of(kAllDefaults, ""),
             .complete = !options.scan.stop.stop_requested()};
  report(dataset, sums, unaskedIn(samples, keysOfSpec(spec)), records, options, run);
  std::vector<Unjudged> unjudged = spec.unjudged;
  sums.schema.report(run.findings, unjudged);
  addUnjudged(run, unjudged);
  return run;
}

void deferToSpec(Findings& findings, const ParseSpec& spec) {
  const std::set<std::string_view> keys = keysOfSpec(spec);
  for (Finding& finding : findings) {
    const bool covered = finding.rule == "missing-feature" || finding.rule == "odd-length";
    if (!covered || finding.severity == Severity::Note || !keys.contains(finding.feature.value_or(""))) continue;
    finding.severity = Severity::Note;
    finding.message += " This is only a note, since the spec decides whether that is a fault.";
  }
}

}  // namespace rs
