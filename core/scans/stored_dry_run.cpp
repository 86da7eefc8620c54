#include "core/checks/dry_run/spec_accumulator.h"
#include "core/scans/fields.h"
#include "core/spec/read/spec_reader.h"

namespace rs {
namespace {

template <std::size_t kSize>
void transferArray(Fields& fields, const char* name, std::array<std::uint64_t, kSize>& numbers) {
  std::vector<std::uint64_t> list(numbers.begin(), numbers.end());
  fields(name, list);
  if (fields.require(list.size() == kSize)) std::ranges::copy(list, numbers.begin());
}

void transferViolation(Fields& fields, Fault& fault, SpecTally::Violation& violation) {
  fields.choice("fault", fault, Fault::Spilled);
  violation.seen.fault = fault;
  fields("count", violation.count);
  fields("record", violation.record);
  fields.choice("type", violation.seen.type, FeatureType::Int64);
  fields("values", violation.seen.count);
  fields("present", violation.seen.present);
  fields("cause", violation.cause);
  if (fault != Fault::Absent) return;
  auto unasked = violation.unaskedKeys ? *violation.unaskedKeys : std::vector<std::string>();
  auto entries = violation.entries ? *violation.entries : std::map<std::string, FeatureSpec>();
  fields("unasked_keys", unasked);
  fields("in_other_part", violation.inOtherPart);
  fields.each("entries", entries, [](Fields& of, std::string& key, FeatureSpec& entry) {
    of("key", key);
    of.choice("type", entry.type, FeatureType::Int64);
    of("is_list", entry.isList);
    entry.key = key;
    entry.form = FeatureSpec::Form::Ragged;
  });
  fields.require(std::ranges::all_of(unasked, [&](const std::string& key) { return entries.contains(key); }));
  violation.unaskedKeys = std::make_shared<const std::vector<std::string>>(std::move(unasked));
  violation.entries = std::make_shared<const std::map<std::string, FeatureSpec>>(std::move(entries));
}

void transferTally(Fields& fields, SpecTally& tally) {
  fields("absent", tally.absent);
  transferArray(fields, "of_type", tally.ofType);
  fields("least", tally.least);
  fields("most", tally.most);
  fields.each("violations", tally.violations, transferViolation);
}

/// What the first records settled of the spec.
void transferSettled(Fields& fields, ParseSpec& spec) {
  std::vector<std::uint64_t> lists;
  for (const FeatureSpec& feature : spec.features) lists.push_back(feature.isList ? 1 : 0);
  fields.choice("op", spec.op, ParseSpec::Op::SequenceExample);
  fields("lists", lists);
  if (!fields.loading() || !fields.require(lists.size() == spec.features.size())) return;
  for (std::size_t place = 0; place < lists.size(); ++place) spec.features[place].isList = lists[place] != 0;
  addRefusals(spec);
}

}  // namespace

void Stored::transfer(Fields& fields, std::optional<DryRunner>& runner, const std::string& specText) {
  auto spec = fields.loading() ? parseSpec(specText) : runner->sums_->spec();
  if (!fields.require(spec.has_value())) return;
  transferSettled(fields, *spec);
  if (fields.loading()) runner.emplace(*spec);
  SpecAccumulator& sums = *runner->sums_;
  fields.each("unasked", runner->unasked_, [](Fields& of, std::string& key, std::string& type) {
    of("name", key);
    of("value", type);
  });
  fields("records", sums.records);
  fields("rejected", sums.rejected);
  fields("flags", sums.flags);
  fields.each("tallies", sums.tallies, transferTally);
  fields("schema_records", sums.schema.records_);
  fields("schema_flags", sums.schema.flags_);
  fields.each("schema_sums", sums.schema.sums_, [](Fields& of, SchemaTally::Sums& each) {
    of("present", each.present);
    of("values", each.values);
    of("outside", each.outside);
    transferArray(of, "by_breaches", each.byBreaches);
  });
  if (!fields.require(sums.tallies.size() == spec->features.size() &&
                      sums.schema.sums_.size() == spec->constraints.size()))
    return;
  const auto& blamed = sums.flags.faults_[kSpecFault];
  for (std::size_t place = 0; place < sums.tallies.size(); ++place) {
    const auto& violations = sums.tallies[place].violations;
    const auto absence = violations.find(Fault::Absent);
    fields.require(blamed.contains(SpecAccumulator::flagKey(place)) != violations.empty() &&
                   (absence == violations.end() || !absence->second.inOtherPart ||
                    absence->second.entries->contains(spec->features[place].key)));
  }
}

}  // namespace rs
