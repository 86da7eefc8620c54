#include "core/checks/record_rule.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

struct ShapeDeparture {
  Severity severity = Severity::Warning;
  std::string message;
  std::vector<Filter> filters;
  /// In values.
  std::optional<std::uint64_t> count;
};

std::string_view unitOf(const FeatureProfile& feature) {
  return feature.isList || feature.lengths.most > 1 ? "value" : "record";
}

std::string sizeShares(const SizeCounts& sizes) {
  std::vector<std::string> parts;
  for (const auto& [size, tally] : sizes.classes) parts.push_back(grouped(size));
  return parts.size() <= 5
             ? listText(parts)
             : fmt::format("{} to {}", grouped(sizes.classes.begin()->first), grouped(sizes.classes.rbegin()->first));
}

/// Bytes with no header have only their size to go by.
std::optional<ShapeDeparture> rawDeparture(const Evidence& evidence, const FeatureProfile& feature) {
  constexpr std::size_t kFewSizes = 5;
  constexpr std::uint64_t kMinBufferSize = 64;
  SizeCounts sizes = feature.sizes;
  sizes.classes.erase(0);
  if (!sizes.exact() || sizes.classes.size() < 2) return std::nullopt;
  const std::uint64_t whole = sizes.total();
  const std::uint64_t usual = sizes.commonest()->first;
  const bool few = sizes.classes.size() <= kFewSizes && whole >= 3 * sizes.classes.size() && usual >= kMinBufferSize &&
                   feature.fitting * 2 < whole;
  sizes.classes.erase(usual);
  const Tally odd = sizes.where([](std::uint64_t) { return true; });
  if (!few && (odd.count * 2 > whole || !evidence.standsOut(odd, whole))) return std::nullopt;
  const ValueForm& form = feature.forms.commonest()->first;
  return ShapeDeparture{
      .message = fmt::format("{} has {}{}, but another size in {}: {}.", quoteName(feature.key), counted(usual, "byte"),
                             form.encoding.dtype ? fmt::format(" ({})", form.phrase()) : "",
                             evidence.share(odd, whole, unitOf(feature)), sizeShares(sizes) + " bytes"),
      .filters = {FilterSubject(Measure::Size, feature.key).isNotIn({0U, usual})},
      .count = odd.count};
}

/// Values whose shape differs in the axes that are otherwise constant. With no such axes, none.
ClassCounts<ValueForm> offConstantAxes(const Evidence& evidence, const ClassCounts<ValueForm>& forms, bool pictures) {
  if (forms.others.count > 0) return {};
  ClassCounts<ValueForm> odd;
  const std::size_t rank = forms.commonest()->first.shape.size();
  const std::uint64_t whole = forms.total();
  // A picture's channels are judged apart, as stored.
  const std::size_t axes = pictures ? rank - 1 : rank;
  for (std::size_t axis = 0; axis <= axes; ++axis) {
    const auto sizeOf = [&](const ValueForm& form) -> std::int64_t {
      if (axis == axes) return std::ssize(form.shape);
      return form.shape.size() == rank ? form.shape[axis] : -1;
    };
    ClassCounts<std::int64_t> sizes;
    for (const auto& [form, tally] : forms.classes) sizes.classes[sizeOf(form)] += tally;
    const std::int64_t usual = sizes.commonest()->first;
    const Tally others = sizes.where([usual](std::int64_t size) { return size != usual; });
    if (others.count * 2 > whole || !evidence.standsOut(others, whole)) {
      // Photos that are scaled to one width vary freely in height, and the other way round.
      if (pictures && others.count > 0) return {};
      continue;
    }
    for (const auto& [form, tally] : forms.classes) {
      if (sizeOf(form) != usual) odd.classes[form] = tally;
    }
  }
  return odd;
}

std::string encodingText(const Encoding& encoding) {
  constexpr std::array kChannelNames{"", "grey", "grey with alpha", "RGB", "RGBA"};
  const std::string_view dtype = dtypeName(*encoding.dtype);
  if (encoding.channels == 0) return std::string(dtype);
  const bool ofBytes = encoding.dtype == DType::UInt8 || encoding.dtype == DType::UInt16;
  if (!ofBytes || encoding.channels >= kChannelNames.size())
    return fmt::format("{} with {}", dtype, counted(encoding.channels, "channel"));
  const bool cmyk = encoding.isCmyk();
  return fmt::format("{}{}", dtype == "uint16" ? "16-bit " : "", cmyk ? "CMYK" : kChannelNames.at(encoding.channels));
}

/// Pictures, tensors and arrays state their own dtype and shape.
std::optional<ShapeDeparture> statedDeparture(const Evidence& evidence, const FeatureProfile& feature, Kind usualKind) {
  const bool pictures = isEncodedPicture(usualKind);
  const auto isPeer = [&](const Encoding& each) {
    return each.dtype && (pictures ? isEncodedPicture(each.kind) : each.kind == usualKind);
  };
  ClassCounts<ValueForm> forms = feature.forms;
  std::erase_if(forms.classes, [&](const auto& each) { return !isPeer(each.first.encoding); });
  ClassCounts<std::string> elements;
  for (const auto& [encoding, tally] : feature.encodings.classes) {
    if (isPeer(encoding)) elements.classes[encodingText(encoding)] += tally;
  }
  if (forms.classes.empty()) return std::nullopt;

  const std::uint64_t whole = feature.encodings.total();
  const std::string usual = elements.commonest()->first;
  ShapeDeparture departure{.severity = Severity::Note};
  std::vector<std::string> parts;
  const auto add = [&](const std::string& what, const Tally& tally, Filter filter, bool fault) {
    // Ordinary variety is only told of when there is no fault.
    if (fault && departure.severity == Severity::Note) {
      departure = {};
      parts.clear();
    }
    if (!fault && departure.severity != Severity::Note) return;
    departure.count = parts.empty() ? std::optional(tally.count) : std::nullopt;
    parts.push_back(fmt::format("{} in {}", what, evidence.share(tally, whole, unitOf(feature))));
    departure.filters.push_back(std::move(filter));
  };
  for (const auto& [text, tally] : elements.classes) {
    if (text == usual) continue;
    const auto isThis = [&, &wanted = text](const auto& each) {
      return isPeer(each.first) && encodingText(each.first) == wanted;
    };
    const Encoding& encoding = std::ranges::find_if(feature.encodings.classes, isThis)->first;
    Filter filter = FilterSubject(Measure::ElementType, feature.key).is(std::string(dtypeName(*encoding.dtype)));
    if (pictures)
      filter = Filter::allOf(std::array{filter, FilterSubject(Measure::Channels, feature.key).is(encoding.channels)});
    add(text, tally, filter, !pictures || evidence.standsOut(tally, whole));
  }
  const auto isOtherKind = [&](const Encoding& each) { return !pictures && each.kind != usualKind; };
  if (const Tally otherKinds = feature.encodings.where(isOtherKind); otherKinds.count > 0) {
    add(fmt::format("no {}", kindTitle(usualKind)), otherKinds,
        FilterSubject(Measure::Format, feature.key).isNot(std::string(kindName(usualKind))), true);
  }
  const FeatureHint* const hint = evidence.readings.hintOf(feature.key);
  const bool anySize = hint != nullptr && !elementCount(hint->shape);
  if (const ClassCounts<ValueForm> odd = offConstantAxes(evidence, forms, pictures); !odd.classes.empty()) {
    std::set<std::string> shapes;
    for (const auto& [form, tally] : odd.classes) shapes.insert(shapeText(form.shape));
    add(shapes.size() <= 3 ? fmt::format("{}", fmt::join(shapes, " or ")) : "of other shapes",
        odd.where([](const ValueForm&) { return true; }),
        FilterSubject(Measure::Dimensions, feature.key).isIn({shapes.begin(), shapes.end()}), !anySize);
  }
  if (parts.empty()) return std::nullopt;
  const auto& [form, tally] = *forms.commonest();
  departure.message = fmt::format("{} is mostly {}, but {}.", quoteName(feature.key),
                                  tally.count * 2 > whole ? form.phrase() : usual, listText(parts));
  return departure;
}

class OddShape final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& evidence, const FeatureProfile& feature) const override {
    if (feature.commonestType() != FeatureType::Binary || !holdsBinaryForms(feature)) return std::nullopt;
    const Kind kind = feature.encodings.commonest()->first.kind;
    if (kind == Kind::Protobuf) return std::nullopt;
    const bool raw = kind == Kind::Raw || kind == Kind::Unknown;
    // features.json is the standard for what it describes, and the size of compressed bytes says nothing.
    const FeatureHint* const hint = evidence.readings.hintOf(feature.key);
    if (raw && ((hint != nullptr && hint->inBytes) || evidence.readings.isCompressed(feature.key))) return std::nullopt;
    const auto departure = raw ? rawDeparture(evidence, feature) : statedDeparture(evidence, feature, kind);
    if (!departure) return std::nullopt;

    Finding finding{
        .rule = Rule::OddShape,
        .severity = departure->severity,
        .message = departure->message,
        .effect = "Code that fits the other records fails on these, when it decodes, reshapes or batches them.",
        .fix = "Convert every value to one dtype and shape before it is serialized.",
        .count = unitOf(feature) == "record" ? departure->count : std::nullopt,
        .filter = Filter::anyOf(departure->filters)};
    if (raw) {
      finding.effect =
          "After decode_raw, a reshape fails on them or, with -1 in its shape, silently makes another number of rows.";
      finding.fix =
          "Convert each array to one dtype, size and number of channels before tobytes(), or store its shape beside "
          "it.";
    } else if (isEncodedPicture(kind)) {
      finding.effect =
          "They decode to another shape or dtype than the rest, so batching fails, unless decoding evens that out.";
      finding.fix =
          "Ask the decoder for a number of channels and resize, or convert the pictures before they are written.";
      finding.code = "image = tf.image.resize(tf.io.decode_image(encoded, channels=3, expand_animations=False), size)";
    }
    return finding;
  }
};

}  // namespace

RecordRulePtr makeOddShape(const RuleContext& /*context*/) {
  return std::make_shared<OddShape>();
}

}  // namespace rs
