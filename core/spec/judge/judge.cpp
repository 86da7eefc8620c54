#include "core/spec/judge/judge.h"

#include <algorithm>

#include "core/spec/judge/after_parse.h"

namespace rs {
namespace {

constexpr char kFirstSized = 0x0A;
constexpr char kSecondSized = 0x12;

/// Takes a sized field with exactly this one-byte tag.
[[gnu::always_inline]] inline bool takeSized(Bytes& from, char tag, Bytes& content) {
  if (from.empty() || from[0] != tag) return false;
  const char* at = from.data() + 1;
  std::uint64_t size = 0;
  if (!readVarint(at, from.end(), size) || size > static_cast<std::uint64_t>(from.end() - at)) return false;
  content = {at, size};
  from = {at + size, from.end()};
  return true;
}

/// TensorFlow goes by a Feature's first byte alone.
FeatureType typeByFirstByte(Bytes feature) {
  const int tag = feature.empty() ? 0 : feature[0];
  return tag == 0x0A || tag == 0x12 || tag == 0x1A ? static_cast<FeatureType>(tag >> 3) : FeatureType::None;
}

/// It reads one packed run, or else unpacked values to the end. What follows is ignored, but in a step it is taken for
/// the next step.
[[gnu::always_inline]] inline std::optional<std::uint32_t> countValues(Bytes list, FeatureType type, bool isStep) {
  Bytes piece;
  std::uint32_t count = 0;
  if (type == FeatureType::Binary) {
    while (takeSized(list, kFirstSized, piece)) ++count;
    return list.empty() ? std::optional(count) : std::nullopt;
  }
  if (takeSized(list, kFirstSized, piece)) {
    if (isStep && !list.empty()) return std::nullopt;
    return type == FeatureType::Float ? piece.size() / 4 : countVarints(piece);
  }
  WireReader reader(list);
  for (WireField field; reader.next(field); ++count) {
    if (*field.start != (type == FeatureType::Float ? 0x0D : 0x08)) return std::nullopt;
  }
  return reader.finished() ? std::optional(count) : std::nullopt;
}

/// `stride` is the number of values in the spec's shape. Of a step, that many are needed exactly.
[[gnu::always_inline]] inline ParsedEntry sight(Bytes feature, const FeatureSpec& wanted, std::uint64_t stride) {
  ParsedEntry seen{.type = typeByFirstByte(feature), .present = true};
  Bytes list;
  std::optional<std::uint32_t> count = 0;
  if (!feature.empty())
    count = takeSized(feature, feature[0], list) ? countValues(list, seen.type, wanted.isList) : std::nullopt;
  if (wanted.isList && !feature.empty()) count.reset();
  seen.count = count.value_or(0);
  const bool exact =
      wanted.form == FeatureSpec::Form::Fixed || (wanted.form == FeatureSpec::Form::Rows && wanted.isList);
  if (seen.type != FeatureType::None && seen.type != wanted.type) {
    seen.fault = Fault::WrongType;
  } else if (!count || (seen.type == FeatureType::None && list.data() != nullptr)) {
    seen.fault = Fault::Malformed;
  } else if (exact ? seen.count != stride
                   : (wanted.form == FeatureSpec::Form::Rows && stride > 1 && seen.count % stride != 0)) {
    seen.fault = Fault::WrongCount;
  }
  return seen;
}

ParsedEntry sightList(Bytes steps, const FeatureSpec& wanted, std::uint64_t stride) {
  ParsedEntry seen{.present = true};
  for (Bytes step; seen.fault == Fault::None && takeSized(steps, kFirstSized, step);)
    seen = sight(step, wanted, stride);
  if (seen.fault == Fault::None && !steps.empty()) seen.fault = Fault::Malformed;
  return seen;
}

}  // namespace

SpecJudge::SpecJudge(const ParseSpec& spec)
    : spec_(spec),
      sequence_(spec.op == ParseSpec::Op::SequenceExample),
      entries_(spec.features.size()),
      causes_(spec.features.size()) {
  for (const FeatureSpec& feature : spec.features) {
    const std::size_t place = keyNumbers_.size();
    keyNumbers_.push_back(keys_[feature.isList].add(feature.key));
    places_[feature.isList].resize(keys_[feature.isList].size(), place);
    std::vector<ValueOp> ops = feature.ops.empty() && feature.decoding ? opsOf(*feature.decoding) : feature.ops;
    if (feature.refusal.empty() && (!ops.empty() || !feature.partitions.empty()))
      followed_.emplace_back(place, std::move(ops));
    strides_.push_back(elementCount(feature.shape).value_or(0));
  }
  for (const bool lists : {false, true}) found_[lists].resize(keys_[lists].size());
}

bool SpecJudge::takeEntries(Bytes map, bool lists) {
  for (Bytes entry, key, value; !map.empty();) {
    if (!takeSized(map, kFirstSized, entry)) return false;
    // Only ParseExample takes the value before the key.
    const bool valueFirst = !sequence_ && takeSized(entry, kSecondSized, value);
    if (!takeSized(entry, kFirstSized, key) || (!valueFirst && !takeSized(entry, kSecondSized, value)) ||
        !entry.empty())
      return false;
    const std::uint32_t number = keys_[lists].find(key);
    if (number == KeyTable::kNoKey) continue;
    Found& found = found_[lists][number];
    found.last = value;
    if (value.empty()) continue;
    found.lastWithKind = value;
    found.unsupported |= !sequence_ && typeByFirstByte(value) == FeatureType::None;
  }
  return true;
}

bool SpecJudge::judge(Bytes payload) {
  for (auto& found : found_) std::ranges::fill(found, Found());
  WireReader reader(payload);
  for (WireField field; reader.next(field);) {
    const bool lists = sequence_ && *field.start == kSecondSized;
    if ((lists || *field.start == kFirstSized) && !takeEntries(field.bytes, lists)) return false;
  }
  if (!reader.finished()) return false;

  for (std::size_t at = 0; at < entries_.size(); ++at) {
    const FeatureSpec& wanted = spec_.features[at];
    const Found& found = found_[wanted.isList][keyNumbers_[at]];
    const Bytes value = wanted.isDense() && !sequence_ ? found.lastWithKind : found.last;
    ParsedEntry& seen = entries_[at];
    // To ParseSequenceExample, a feature with no kind is there, and has no values.
    if (sequence_ ? value.data() == nullptr : value.empty()) {
      seen = {.fault = wanted.required ? Fault::Absent : Fault::None, .present = found.last.data() != nullptr};
    } else {
      seen = wanted.isList ? sightList(value, wanted, strides_[at]) : sight(value, wanted, strides_[at]);
    }
    if (found.unsupported) seen.fault = Fault::Malformed;
  }
  for (const auto& [place, ops] : followed_) {
    if (entries_[place].fault != Fault::None) continue;
    ValueVerdict verdict = judgeAfterParse(place, ops);
    entries_[place].fault = verdict.fault;
    causes_[place] = std::move(verdict.cause);
  }
  return true;
}

std::vector<Feature> SpecJudge::stepsAt(std::size_t place) const {
  const FeatureSpec& wanted = spec_.features[place];
  const Found& found = found_[wanted.isList][keyNumbers_[place]];
  std::vector<Feature> steps;
  const auto add = [&](Bytes message) {
    Feature& step = steps.emplace_back();
    Bytes rest = message;
    Bytes list;
    if (typeByFirstByte(message) != wanted.type || !takeSized(rest, message[0], list)) return;
    // TensorFlow reads the first list alone, and of numbers only its first packed run.
    if (wanted.type == FeatureType::Binary || !takeSized(list, kFirstSized, step.run)) {
      step.parse(message.substr(0, message.size() - rest.size()));
    } else {
      step.type = wanted.type;
      step.count = wanted.type == FeatureType::Float ? step.run.size() / 4 : countVarints(step.run).value_or(0);
    }
  };
  if (!wanted.isList) add(entries_[place].type != FeatureType::None ? found.lastWithKind : Bytes());
  for (Bytes rest = wanted.isList ? found.last : Bytes(), step; takeSized(rest, kFirstSized, step);) add(step);
  return steps;
}

IntSteps SpecJudge::intStepsOf(const std::string& key, bool isList) const {
  const std::uint32_t number = keys_[isList].find(key);
  if (number == KeyTable::kNoKey) return IntSteps(isList ? 0 : 1);
  IntSteps steps;
  for (const Feature& step : stepsAt(places_[isList][number])) steps.push_back(step.ints());
  return steps;
}

ValueVerdict SpecJudge::judgeAfterParse(std::size_t place, std::span<const ValueOp> ops) const {
  const FeatureSpec& wanted = spec_.features[place];
  std::vector<std::int64_t> counts;
  std::vector<Bytes> strings;
  std::uint64_t total = 0;
  for (const Feature& step : stepsAt(place)) {
    total += step.count;
    counts.push_back(static_cast<std::int64_t>(step.count / std::max<std::uint64_t>(1, strides_[place])));
    step.forEachString([&](Bytes value) { strings.push_back(value); });
  }
  ValueVerdict verdict;
  if (!wanted.partitions.empty()) {
    verdict = judgePartitions(wanted, spec_.batched, std::move(counts),
                              [&](const std::string& key) { return intStepsOf(key, wanted.isList); });
  }
  if (ops.empty()) return verdict;
  const bool defaulted = entries_[place].type == FeatureType::None && !wanted.defaultStrings.empty();
  if (defaulted) strings.assign(wanted.defaultStrings.begin(), wanted.defaultStrings.end());
  ValueVerdict decoded = judgeOps(ops, total, strings, [&](const std::string& key) {
    std::vector<std::int64_t> values = std::move(intStepsOf(key, false)[0]);
    return values.empty() ? std::nullopt : std::optional(std::move(values));
  });
  if (defaulted && decoded.fault != Fault::None) decoded.cause.insert(0, "its default is taken, and ");
  verdict.add(std::move(decoded));
  return verdict;
}

bool SpecJudge::accepts(Bytes payload) {
  return judge(payload) && std::ranges::none_of(entries_, isRejection, &ParsedEntry::fault);
}

}  // namespace rs
