#include "core/spec/judge.h"

#include <algorithm>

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

void judgeStrings(Bytes list, const Decoding& decoding, Sighting& seen) {
  while (seen.fault == Fault::None && takeSized(list, kFirstSized, seen.value))
    seen.fault = judgeDecoding(decoding, seen.value).fault;
}

/// `stride` is the number of values in the spec's shape. Of a step, that many are needed exactly.
[[gnu::always_inline]] inline Sighting sight(Bytes feature, const FeatureSpec& wanted, std::uint64_t stride) {
  Sighting seen{.type = typeByFirstByte(feature), .present = true};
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
  } else if (wanted.decoding && seen.type == FeatureType::Binary) {
    judgeStrings(list, *wanted.decoding, seen);
  }
  return seen;
}

Sighting sightList(Bytes steps, const FeatureSpec& wanted, std::uint64_t stride) {
  Sighting seen{.present = true};
  for (Bytes step; seen.fault == Fault::None && takeSized(steps, kFirstSized, step);)
    seen = sight(step, wanted, stride);
  if (seen.fault == Fault::None && !steps.empty()) seen.fault = Fault::Malformed;
  return seen;
}

}  // namespace

SpecJudge::SpecJudge(const ParseSpec& spec)
    : spec_(spec), sequence_(spec.op == ParseSpec::Op::SequenceExample), sightings_(spec.features.size()) {
  for (const FeatureSpec& feature : spec.features) {
    keyNumbers_.push_back(keys_[feature.isList].add(feature.key));
    strides_.push_back(elementCount(feature.shape).value_or(0));
  }
  for (const bool lists : {false, true}) found_[lists].resize(keys_[lists].size());
}

bool SpecJudge::takeEntries(Bytes map, bool lists) {
  for (Bytes entry, key, value; !map.empty();) {
    if (!takeSized(map, kFirstSized, entry)) return false;
    // Only ParseExample takes the value before the key.
    const bool turned = !sequence_ && takeSized(entry, kSecondSized, value);
    if (!takeSized(entry, kFirstSized, key) || (!turned && !takeSized(entry, kSecondSized, value)) || !entry.empty())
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

  for (std::size_t at = 0; at < sightings_.size(); ++at) {
    const FeatureSpec& wanted = spec_.features[at];
    const Found& found = found_[wanted.isList][keyNumbers_[at]];
    const bool dense = wanted.form == FeatureSpec::Form::Fixed || wanted.form == FeatureSpec::Form::Rows;
    const Bytes value = dense && !sequence_ ? found.lastWithKind : found.last;
    Sighting& seen = sightings_[at];
    // To ParseSequenceExample, a feature with no kind is there, and has no values.
    if (sequence_ ? value.data() == nullptr : value.empty()) {
      seen = {.fault = wanted.required ? Fault::Absent : Fault::None, .present = found.last.data() != nullptr};
    } else {
      seen = wanted.isList ? sightList(value, wanted, strides_[at]) : sight(value, wanted, strides_[at]);
    }
    if (found.unsupported) seen.fault = Fault::Malformed;
  }
  return true;
}

bool SpecJudge::accepts(Bytes payload) {
  return judge(payload) && std::ranges::all_of(sightings_, [](const Sighting& seen) {
           return seen.fault == Fault::None || seen.fault == Fault::Spilled;
         });
}

}  // namespace rs
