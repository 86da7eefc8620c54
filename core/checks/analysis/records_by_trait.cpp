#include "core/checks/analysis/records_by_trait.h"

#include <deque>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "core/base/key_table.h"
#include "core/profile/profile.h"

namespace rs {
namespace {

/// What is seen of a feature, a step or a value, in one number. It is spelled out as traits when the piece ends.
struct Sight {
  /// `Word` is a feature that is one string of text. The others leave their strings to `Size` and `Text`.
  enum class What : std::uint8_t { Word, Feature, Step, Steps, Size, Text, NotFinite };

  What what = What::Word;
  FeatureType type = FeatureType::None;
  bool isEmpty = false;
  std::uint8_t unused = 0;
  std::uint32_t number = 0;

  [[nodiscard]] std::vector<Trait> traits() const {
    const Trait ofType{Measure::Type, 0, std::string(typeName(type))};
    const Trait text{Measure::Format, 0, std::string(kindName(Kind::Text))};
    std::vector<Trait> all;
    switch (what) {
      case What::Word: all = {ofType, {Measure::Length, 1}, {Measure::Size, number}, text}; break;
      case What::Feature: all = {ofType, {Measure::Length, number}}; break;
      case What::Step: all = {ofType, {Measure::StepLength, number}}; break;
      case What::Steps: all = {{Measure::Length, number}}; break;
      case What::Size: all = {{Measure::Size, number}}; break;
      case What::Text: all = {text}; break;
      case What::NotFinite: all = {{Measure::NotFinite}}; break;
    }
    if (isEmpty) all.push_back({Measure::Empty});
    return all;
  }
};

std::vector<Trait> traitsOfForm(const ValueForm& form) {
  const auto& [kind, dtype, channels] = form.encoding;
  const Trait format{Measure::Format, 0, std::string(kindName(kind))};
  if (!dtype) return {format};
  return {format,
          {Measure::ElementType, channels, std::string(dtypeName(*dtype))},
          {Measure::Dimensions, 0, shapeText(form.shape)}};
}

bool isAmong(const Trait& trait, const Condition& condition) {
  return std::ranges::count(condition.numbers, trait.number) + std::ranges::count(condition.strings, trait.word) > 0;
}

}  // namespace

class RecordsByTrait::Collector {
 public:
  void add(const ScannedRecord& record) {
    if (record.kind == PayloadKind::Other || keys_.size() > Profile::kMaxFeatures) return;
    id_ = record.id;
    examples_.add(id_.bits);
    classified_.clear();
    for (const ClassifiedValue& value : record.values) {
      classified_.insert(value.value.data());
      FirstRecords& list = seenOf(value.feature->key).byForm[value.info->form];
      if (list.ids.empty()) list.place = placeOf(*record.example, *value.feature, value.value);
      list.add(id_);
    }
    for (const Feature& feature : record.example->features()) addFeature(seenOf(feature.key), feature, std::nullopt);
    for (const FeatureList& list : record.example->featureLists()) {
      Seen& seen = seenOf(list.key);
      see(seen, {Sight::What::Steps, {}, list.steps.empty(), 0, static_cast<std::uint32_t>(list.steps.size())}, {});
      for (std::size_t step = 0; step < list.steps.size(); ++step) addFeature(seen, list.steps[step], step);
    }
  }

  void moveTo(RecordsByTrait& all) {
    all.examples_.ids = examples_;
    all.examples_.keep(kListedRecords);
    all.hasTooManyKeys_ = keys_.size() > Profile::kMaxFeatures;
    for (std::size_t number = 0; number < seen_.size(); ++number) {
      std::map<Trait, FirstRecords>& byTrait = all.byKey_[keys_.keys()[number]].records;
      const auto addTo = [&](const std::vector<Trait>& traits, const FirstRecords& list) {
        for (const Trait& trait : traits) byTrait[trait].merge(list);
      };
      for (const auto& [sight, list] : seen_[number].bySight) addTo(std::bit_cast<Sight>(sight).traits(), list);
      for (const auto& [form, list] : seen_[number].byForm) addTo(traitsOfForm(form), list);
      addTo({{Measure::Missing}}, {examples_.without(seen_[number].present)});
    }
  }

 private:
  struct Seen {
    RecordSet present;
    absl::flat_hash_map<std::uint64_t, FirstRecords> bySight;
    std::map<ValueForm, FirstRecords> byForm;
    /// Most records are like the one before, and need no look-up once its list is full.
    std::uint64_t fullSight = UINT64_MAX;
  };

  Seen& seenOf(Bytes key) {
    std::uint32_t number = keys_.find(key);
    if (number == KeyTable::kNoKey) {
      number = keys_.add(key);
      seen_.emplace_back();
    }
    seen_[number].present.add(id_.bits);
    return seen_[number];
  }

  void see(Seen& seen, Sight sight, const ValuePlace& place) const {
    const auto code = std::bit_cast<std::uint64_t>(sight);
    if (code == seen.fullSight) return;
    FirstRecords& list = seen.bySight[code];
    if (list.ids.empty()) list.place = place;
    list.add(id_);
    if (list.cutoff != UINT64_MAX) seen.fullSight = code;
  }

  [[nodiscard]] bool isWord(Bytes value) const {
    return !value.empty() && (classified_.empty() || !classified_.contains(value.data()));
  }

  void addFeature(Seen& seen, const Feature& feature, std::optional<std::size_t> step) const {
    using What = Sight::What;
    if (!step && feature.type == FeatureType::Binary && feature.count == 1 && isWord(feature.run))
      return see(seen, {What::Word, feature.type, false, 0, static_cast<std::uint32_t>(feature.run.size())}, {});
    const bool isEmpty = !step && feature.emptiness() != Emptiness::NotEmpty;
    see(seen, {step ? What::Step : What::Feature, feature.type, isEmpty, 0, feature.count}, {step});
    std::size_t index = 0;
    const auto place = [&] { return ValuePlace{step, feature.count > 1 ? std::optional(index) : std::nullopt}; };
    feature.forEachString([&](Bytes value) {
      see(seen, {.what = What::Size, .number = static_cast<std::uint32_t>(value.size())}, place());
      if (isWord(value)) see(seen, {What::Text}, place());
      ++index;
    });
    feature.forEachFloat([&](float value, Bytes) {
      if (!std::isfinite(value)) see(seen, {What::NotFinite}, place());
      ++index;
    });
  }

  KeyTable keys_;
  std::deque<Seen> seen_;
  RecordSet examples_;
  /// Of the current record: its id, and where its strings that are no text start.
  RecordId id_;
  absl::flat_hash_set<const char*> classified_;
};

RecordsByTrait::RecordsByTrait() = default;
RecordsByTrait::~RecordsByTrait() = default;

void RecordsByTrait::begin(const PieceInfo& /*piece*/) {
  collector_ = std::make_unique<Collector>();
}

void RecordsByTrait::add(const ScannedRecord& record) {
  collector_->add(record);
}

void RecordsByTrait::end(std::uint64_t /*damagedRecords*/) {
  std::exchange(collector_, nullptr)->moveTo(*this);
}

void RecordsByTrait::merge(RecordWatcher& other) {
  const auto& theirs = static_cast<const RecordsByTrait&>(other);
  const Trait missing{Measure::Missing};
  for (auto& [key, own] : byKey_) {
    if (!theirs.byKey_.contains(key)) own.records[missing].merge(theirs.examples_);
  }
  for (const auto& [key, more] : theirs.byKey_) {
    const auto [own, isNew] = byKey_.try_emplace(key);
    if (isNew) own->second.records[missing] = examples_;
    own->second.dropped.insert(more.dropped.begin(), more.dropped.end());
    for (const auto& [trait, list] : more.records) own->second.records[trait].merge(list);
  }
  examples_.merge(theirs.examples_);
  hasTooManyKeys_ |= theirs.hasTooManyKeys_ || byKey_.size() > Profile::kMaxFeatures;
  shrink();
}

/// The limits only tighten as more is merged, so the order of the merges does not show.
void RecordsByTrait::shrink() {
  constexpr std::size_t kMaxAnswers = 4096;
  constexpr std::size_t kKeysListedInFull = 256;
  constexpr std::size_t kAnswersListedInFull = 8;
  if (hasTooManyKeys_) byKey_.clear();
  const std::uint64_t ofKey = kListedRecords * kKeysListedInFull / std::max(kKeysListedInFull, byKey_.size());
  for (auto& [key, traits] : byKey_) {
    std::map<Measure, std::size_t> answers;
    for (const auto& [trait, list] : traits.records) {
      if (++answers[trait.measure] > kMaxAnswers) traits.dropped.insert(trait.measure);
    }
    std::erase_if(traits.records,
                  [&dropped = traits.dropped](const auto& each) { return dropped.contains(each.first.measure); });
    for (auto& [trait, list] : traits.records)
      list.keep(std::clamp<std::uint64_t>(ofKey * kAnswersListedInFull / answers[trait.measure], 1, ofKey));
  }
}

std::optional<FirstRecords> RecordsByTrait::matchesOf(const ExpressionNode& node, const Filter& filter) const {
  FirstRecords matches;
  if (node.kind == ExpressionNode::Kind::Any) {
    for (const ExpressionNode& part : node.parts) {
      const auto more = matchesOf(part, filter);
      if (!more) return std::nullopt;
      matches.merge(*more);
    }
    return matches;
  }
  // Otherwise one trait must meet every test.
  const auto tests = node.kind == ExpressionNode::Kind::All ? std::span(node.parts) : std::span(&node, 1);
  const auto measureOf = [](const ExpressionNode& test) {
    return test.measure == Measure::Channels ? Measure::ElementType : test.measure;
  };
  const Measure measure = measureOf(tests[0]);
  std::vector<Condition> conditions;
  for (const ExpressionNode& test : tests) {
    if (!test.parts.empty() || test.key != tests[0].key || measureOf(test) != measure) return std::nullopt;
    conditions.insert(conditions.end(), test.conditions.begin(), test.conditions.end());
  }
  const auto isKnown = [](const Condition& each) { return each.relation <= Relation::NotIn; };
  if (measure == Measure::Value || !std::ranges::all_of(conditions, isKnown)) return std::nullopt;
  const auto traits = byKey_.find(filter.keys()[tests[0].key]);
  if (traits == byKey_.end() || traits->second.dropped.contains(measure)) return std::nullopt;
  for (const auto& each : traits->second.records) {
    const auto holds = [&](const Condition& one) { return isAmong(each.first, one) == (one.relation == Relation::In); };
    if (each.first.measure == measure && std::ranges::all_of(conditions, holds)) matches.merge(each.second);
  }
  return matches;
}

bool RecordsByTrait::answer(Search& search, const Dataset& dataset) const {
  const auto matches = matchesOf(search.filter.root(), search.filter);
  if (!matches) return false;
  search.records = dataset.numbersOf(matches->ids);
  if (matches->cutoff == UINT64_MAX) search.count = search.records.size();
  if (!search.records.empty()) search.places.add(search.records.ranges()[0].begin, matches->place);
  return true;
}

}  // namespace rs
