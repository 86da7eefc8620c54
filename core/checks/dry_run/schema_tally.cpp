#include "core/checks/dry_run/schema_tally.h"

#include "core/base/text.h"

namespace rs {
namespace {

/// The constraints, by their bit in a set of breaches.
constexpr std::array<std::string_view, 3> kConstraintNames{"presence", "value_count", "domain"};
constexpr unsigned kPresenceBit = 1;
constexpr unsigned kCountBit = 2;
constexpr unsigned kDomainBit = 4;

}  // namespace

SchemaTally::SchemaTally(std::span<const Constraint> constraints)
    : constraints_(constraints), sums_(constraints.size()) {
  for (const Constraint& wanted : constraints) keyNumbers_.push_back(keys_.add(wanted.key));
}

void SchemaTally::add(const SoundRecord& record) {
  if (constraints_.empty()) return;
  ++records_;
  example_.parse(record.payload);
  found_.assign(keys_.size(), nullptr);
  for (const Feature& feature : example_.features()) {
    if (const std::uint32_t number = keys_.find(feature.key); number != KeyTable::kNoKey) found_[number] = &feature;
  }
  for (std::size_t place = 0; place < constraints_.size(); ++place) addFeature(place, record.id);
}

void SchemaTally::addFeature(std::size_t place, RecordId record) {
  const Constraint& wanted = constraints_[place];
  const FeatureList* list = wanted.isList ? example_.findList(wanted.key) : nullptr;
  const Feature* single = wanted.isList ? nullptr : found_[keyNumbers_[place]];
  // As in TensorFlow Data Validation, a feature with no kind is missing, and an empty list is not.
  const bool present = list != nullptr || (single != nullptr && single->type != FeatureType::None);
  const std::span<const Feature> steps = list != nullptr ? list->steps : std::span(single, present ? 1 : 0);

  Sums& sums = sums_[place];
  sums.present += present ? 1 : 0;
  std::array<std::string, 3> causes;
  auto& [presence, count, domain] = causes;
  if (!present && (wanted.minFraction > 0 || wanted.minCount > 0))
    presence = single != nullptr ? "it has no kind, which counts as missing" : "it is absent";
  if (list != nullptr) count = wanted.countBreach(steps.size(), true);
  for (const Feature& step : steps) {
    if (step.type == FeatureType::None) continue;
    if (count.empty()) count = wanted.countBreach(step.count, false);
    sums.values += step.count;
    sums.outside += wanted.countOutsideDomain(step, domain);
  }
  unsigned breaches = 0;
  for (std::size_t bit = 0; bit < causes.size(); ++bit) {
    if (causes[bit].empty()) continue;
    breaches |= 1U << bit;
    flags_.raise(kConstraintNames[bit], std::to_string(place), record, [&] { return causes[bit]; });
  }
  ++sums.byBreaches[breaches];
}

void SchemaTally::merge(const SchemaTally& other) {
  records_ += other.records_;
  flags_.merge(other.flags_);
  for (std::size_t place = 0; place < sums_.size(); ++place) {
    Sums& sums = sums_[place];
    const Sums& more = other.sums_[place];
    sums.present += more.present;
    sums.values += more.values;
    sums.outside += more.outside;
    for (std::size_t set = 0; set < sums.byBreaches.size(); ++set) sums.byBreaches[set] += more.byBreaches[set];
  }
}

std::optional<Finding> SchemaTally::violationOf(std::size_t place, const Flags& flags) const {
  const Constraint& wanted = constraints_[place];
  const Sums& sums = sums_[place];
  const auto share = [](std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
  };
  const bool tooRare = share(sums.present, records_) < wanted.minFraction;
  unsigned broken = kCountBit;
  if (tooRare || std::cmp_less(sums.present, wanted.minCount)) broken |= kPresenceBit;
  if (share(sums.values - sums.outside, sums.values) < wanted.minDomainMass) broken |= kDomainBit;

  Finding finding{.rule = Rule::SchemaViolation,
                  .severity = Severity::Warning,
                  .effect = "TensorFlow Data Validation reports an anomaly. Parsing does not check this.",
                  .fix = "Mend or leave out these records, or relax the schema if they are as they should be.",
                  .feature = wanted.key};
  std::vector<std::string> sentences;
  for (std::size_t bit = 0; bit < kConstraintNames.size(); ++bit) {
    if ((broken & 1U << bit) == 0) continue;
    const FlaggedRecords& odd = flags.of(kConstraintNames[bit], std::to_string(place));
    finding.records.add(odd.records);
    if (1U << bit == kPresenceBit) {
      sentences.push_back(fmt::format(
          "{} is present in {} of {}, and the schema's {}.{}", quoteName(wanted.key), grouped(sums.present),
          counted(records_, "record"),
          tooRare ? "min_fraction is " + shortest(wanted.minFraction) : "min_count is " + grouped(wanted.minCount),
          odd.tally.count > 0 ? " " + firstFlaggedText(odd) : ""));
    } else if (odd.tally.count > 0) {
      sentences.push_back(fmt::format("{} breaks the schema's {} in {} of {}. {}", quoteName(wanted.key),
                                      kConstraintNames[bit], grouped(odd.tally.count), counted(records_, "record"),
                                      firstFlaggedText(odd)));
    }
  }
  if (sentences.empty()) return std::nullopt;
  finding.message = fmt::format("{}", fmt::join(sentences, " "));
  std::uint64_t count = 0;
  for (unsigned set = 0; set < sums.byBreaches.size(); ++set) count += (set & broken) != 0 ? sums.byBreaches[set] : 0;
  finding.count = count;
  return finding;
}

void SchemaTally::report(const Dataset& dataset, Findings& findings, std::vector<Unjudged>& unjudged) const {
  const Flags flags = flags_.finish(dataset);
  for (std::size_t place = 0; place < constraints_.size() && records_ > 0; ++place) {
    const Constraint& wanted = constraints_[place];
    if (wanted.dependsOnEnvironment && sums_[place].present == 0) {
      unjudged.push_back(
          {fmt::format("the absence of {}, which only some of the schema's environments need", quoteName(wanted.key)),
           wanted.key});
    } else if (auto finding = violationOf(place, flags)) {
      findings.push_back(std::move(*finding));
    }
  }
}

}  // namespace rs
