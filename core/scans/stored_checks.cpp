#include "core/checks/analysis/rule_runner.h"
#include "core/profile/profiler.h"
#include "core/scans/fields.h"

namespace rs {
namespace {

Measure measureNamed(Fields& fields, std::string_view name) {
  const auto* const named = std::ranges::find(kMeasureNames, name);
  return static_cast<Measure>(fields.require(named != kMeasureNames.end()) ? named - kMeasureNames.begin() : 0);
}

std::string nameOfMeasure(Measure measure) {
  return std::string(kMeasureNames.at(static_cast<std::size_t>(measure)));
}

void transferVerdict(Fields& fields, Verdict& verdict) {
  Finding& finding = verdict.finding;
  std::string rule = ruleName(finding.rule);
  fields("rule", rule);
  if (const auto named = ruleNamed(rule); fields.require(named.has_value())) finding.rule = *named;
  fields.choice("severity", finding.severity, Severity::Error);
  fields("message", finding.message);
  fields("effect", finding.effect);
  fields.choice("error", finding.error, TensorFlowError::UndecodableValue);
  fields("fix", finding.fix);
  fields("code", finding.code);
  fields("feature", finding.feature);
  fields("count", finding.count);
  fields("records", verdict.records);
  fields("origin", verdict.origin);
  fields("scans", verdict.scans);
  fields("is_merged", verdict.isMerged);
}

}  // namespace

void Stored::transfer(Fields& fields, ValuePlace& place) {
  fields("step", place.step);
  fields("value", place.value);
}

void Stored::transfer(Fields& fields, FirstRecords& records) {
  fields.ids("ids", records.ids);
  auto cutoff = records.cutoff == UINT64_MAX ? std::nullopt : std::optional(RecordId{records.cutoff});
  fields("cutoff", cutoff);
  if (cutoff) records.cutoff = cutoff->bits;
  fields("place", records.place);
  fields.require(records.ids.empty() ? !cutoff : records.ids.ranges().back().end <= records.cutoff);
}

void Stored::transfer(Fields& fields, RepeatTally& repeats) {
  fields("count", repeats.count);
  fields("records", repeats.records);
  if (repeats.count > 0) fields("original", repeats.original);
  fields.require(repeats.count < std::uint64_t{1} << 50 && repeats.records.ids.empty() == (repeats.count == 0));
}

void Stored::transfer(Fields& fields, FlagCounter& flags) {
  struct Flag {
    std::string_view fault;
    std::string key;
    FlagCounter::Entry entry;
  };
  std::vector<Flag> all;
  for (const auto& [fault, byKey] : flags.faults_) {
    for (const auto& [key, entry] : byKey) all.push_back({fault, key, entry});
  }
  fields.each("flags", all, [&](Fields& of, Flag& flag) {
    FlaggedRecords& flagged = flag.entry.flagged;
    // Only the first, or the scan would grow with its records.
    FirstRecords records{flagged.records, flag.entry.cutoff};
    records.keep(kListedRecords);
    std::map<std::uint64_t, ValuePlace> places = flagged.places.all();
    of("fault", flag.fault);
    of("key", flag.key);
    of("tally", flagged.tally);
    of("records", records);
    of("detail", flagged.detail);
    of.each("places", places, [](Fields& placed, std::uint64_t& bits, ValuePlace& place) {
      RecordId record{bits};
      placed("id", record);
      placed("place", place);
      bits = record.bits;
    });
    if (!of.loading() || !of.require(!records.ids.empty() && flagged.tally.count >= records.ids.size())) return;
    flagged.records = records.ids;
    for (const auto& [bits, place] : places) flagged.places.add(bits, place);
    flags.ranges_ += records.ids.ranges().size();
    of.require(flags.faults_[flag.fault].emplace(flag.key, FlagCounter::Entry{flagged, records.cutoff}).second);
  });
}

void Stored::transfer(Fields& fields, RuleRunner& rules) {
  fields("flags", rules.flags_);
  fields("examples", rules.byTrait_.examples_);
  fields.each("by_trait", rules.byTrait_.byKey_, [](Fields& ofKey, std::string& key, RecordsByTrait::Traits& traits) {
    ofKey("key", key);
    ofKey.each("records", traits.records, [](Fields& of, Trait& trait, FirstRecords& records) {
      std::string measure = nameOfMeasure(trait.measure);
      of("measure", measure);
      trait.measure = measureNamed(of, measure);
      of("number", trait.number);
      of("word", trait.word);
      of("records", records);
    });
    std::vector<std::string> dropped;
    for (const Measure measure : traits.dropped) dropped.push_back(nameOfMeasure(measure));
    ofKey("dropped", dropped);
    for (const std::string& name : dropped) traits.dropped.insert(measureNamed(ofKey, name));
  });
  fields("has_too_many_keys", rules.byTrait_.hasTooManyKeys_);
  fields.each("inspected", rules.inspected_, [](Fields& of, std::string& key, FileGroups& files) {
    of("key", key);
    of("files", files);
  });
}

void Stored::transfer(Fields& fields, ScanState& state, const ScanHead& head) {
  fields.each("partitions", state.partitions, [&](Fields& of, std::uint64_t& number, RepeatTally& repeats) {
    of("number", number);
    of("repeats", repeats);
    of.require(number < head.partitions);
  });
  if (head.content != ScanHead::Content::Scan) return;
  fields("readings", state.readings);
  std::vector<std::string> disputed(state.disputedKeys.begin(), state.disputedKeys.end());
  fields("disputed_keys", disputed);
  state.disputedKeys.insert(disputed.begin(), disputed.end());
  // It gets no more records, so it needs no readings.
  if (fields.loading()) state.analyzer.emplace(Readings(), std::nullopt);
  fields("profile", *state.analyzer->profiler_);
  fields("rules", *state.analyzer->rules_);
  if (head.spec) fields.inside("dry_run", [&](Fields& of) { transfer(of, state.dryRunner, *head.spec); });
  fields.each("verdicts", state.verdicts, transferVerdict);
  fields("model_keys", state.modelKeys);
  fields("repeats", state.repeats);
  fields("repeats_are_whole", state.repeatsAreWhole);
  fields("scans", state.scans);
}

}  // namespace rs
