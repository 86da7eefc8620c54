#include "core/checks/dry_run/spec_accumulator.h"

namespace rs {

void SpecAccumulator::begin(const PieceInfo& piece) {
  judge_.emplace(*spec_);
  flags.begin(piece);
  schema.begin(piece);
}

void SpecAccumulator::add(const SoundRecord& record) {
  ++records;
  schema.add(record);
  if (!judge_->judge(record.stored())) {
    if (!only_) flags.raise(kRecordFault, "", record.id);
    ++rejected;
    return;
  }
  bool rejects = false;
  bool hasAny = false;
  bool firstToLack = false;
  for (std::size_t place = 0; place < tallies.size(); ++place) {
    const ParsedEntry& seen = judge_->entries()[place];
    tallies[place].see(seen);
    hasAny |= seen.present;
    if (seen.fault == Fault::None || seen.fault != only_.value_or(seen.fault)) continue;
    if (seen.fault >= Fault::NotJudged) {
      flags.raise(seen.fault == Fault::PastLimit ? kValuePastLimit : kValueNotJudged, flagKey(place), record.id,
                  [&] { return judge_->causeAt(place); });
      continue;
    }
    firstToLack |= tallies[place].blame(record.id, seen, judge_->causeAt(place)) && seen.fault == Fault::Absent;
    flags.raise(kSpecFault, flagKey(place), record.id);
    rejects |= isRejection(seen.fault);
  }
  if (firstToLack) describeAbsences(record);
  rejected += rejects ? 1 : 0;
  if (!rejects && !hasAny) flags.raise(kAllDefaults, "", record.id);
}

/// Notes what the record has in place of the features that it is the first to lack.
void SpecAccumulator::describeAbsences(const SoundRecord& record) {
  const Example example(record.stored());
  const auto unasked = std::make_shared<std::vector<std::string>>();
  for (const auto& [key, type] : unaskedKeysIn({&example, 1}, *spec_)) unasked->push_back(key);
  const auto entries = std::make_shared<std::map<std::string, FeatureSpec>>();
  const auto addEntry = [&](Bytes key, FeatureType type, bool isList) {
    entries->try_emplace(
        std::string(key),
        FeatureSpec{.key = std::string(key), .type = type, .form = FeatureSpec::Form::Ragged, .isList = isList});
  };
  for (const FeatureList& list : example.featureLists())
    addEntry(list.key, list.steps.empty() ? FeatureType::None : list.steps[0].type, true);
  for (const Feature& feature : example.features()) addEntry(feature.key, feature.type, false);
  for (std::size_t place = 0; place < tallies.size(); ++place) {
    const auto absence = tallies[place].violations.find(Fault::Absent);
    if (absence == tallies[place].violations.end() || absence->second.record != record.id) continue;
    const FeatureSpec& wanted = spec_->features[place];
    absence->second.unaskedKeys = unasked;
    absence->second.entries = entries;
    absence->second.inOtherPart =
        wanted.isList ? example.find(wanted.key) != nullptr : example.findList(wanted.key) != nullptr;
  }
}

bool SpecAccumulator::accepts(const Accumulator& other) const {
  const auto& theirs = static_cast<const SpecAccumulator&>(other);
  return only_ == theirs.only_ && (spec_ == theirs.spec_ || *spec_ == *theirs.spec_);
}

void SpecAccumulator::merge(Accumulator& other) {
  const auto& theirs = static_cast<const SpecAccumulator&>(other);
  for (std::size_t place = 0; place < tallies.size(); ++place) tallies[place].merge(theirs.tallies[place]);
  schema.merge(theirs.schema);
  flags.merge(theirs.flags);
  records += theirs.records;
  rejected += theirs.rejected;
}

std::set<std::string_view> keysOfSpec(const ParseSpec& spec) {
  std::set<std::string_view> keys;
  for (const FeatureSpec& feature : spec.features) keys.insert(feature.key);
  return keys;
}

std::map<std::string, std::string> unaskedKeysIn(std::span<const Example> examples, const ParseSpec& spec) {
  const std::set<std::string_view> asked = keysOfSpec(spec);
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

}  // namespace rs
