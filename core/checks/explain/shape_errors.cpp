// Errors about shapes, which name no feature: it is found by the numbers in them.
#include <set>

#include "core/base/text.h"
#include "core/checks/explain/explainer.h"
#include "core/profile/describe.h"
#include "core/query/filter_subject.h"

namespace rs {
namespace {

/// One way in which the values of a feature become so many elements.
struct ElementCounts {
  const FeatureProfile* feature;
  std::map<std::uint64_t, std::uint64_t> values;
  /// The filter for values with another number of elements than this.
  std::function<Filter(std::uint64_t)> otherThan;
  /// What the code must have done; empty if that is the right way to read it.
  std::string mistake;

  [[nodiscard]] std::uint64_t usual() const {
    return std::ranges::max_element(values, {}, [](const auto& each) { return each.second; })->first;
  }
};

ElementCounts rawCounts(const FeatureProfile& feature, std::uint64_t unit) {
  const Encoding usual = feature.encodings.commonest()->first;
  ElementCounts counts{&feature, {}, [&feature, unit](std::uint64_t elements) {
                         return FilterSubject(Measure::Size, feature.key).isNot(elements * unit);
                       }};
  for (const auto& [size, tally] : feature.sizes.classes) {
    if (size % unit == 0) counts.values[size / unit] += tally.count;
  }
  if (usual.kind != Kind::Raw && usual.kind != Kind::Unknown) {
    counts.mistake = "The code takes its bytes for bare elements, header and all.";
  } else if (unit != dtypeSize(usual.dtype.value_or(DType::UInt8))) {
    counts.mistake = fmt::format("The code decodes it with a dtype of {}.", counted(unit, "byte"));
  }
  return counts;
}

/// `channels` is what a picture's decoder was asked for; 0 for those stored.
ElementCounts decodedCounts(const FeatureProfile& feature, std::int64_t channels) {
  std::map<std::string, std::uint64_t> shapes;
  ElementCounts counts{&feature};
  for (const auto& [form, tally] : feature.forms.classes) {
    Shape shape = form.shape;
    if (!form.encoding.dtype) continue;
    if (channels > 0 && !shape.empty()) shape.back() = channels;
    counts.values[shapes[shapeText(form.shape)] = elementCount(shape).value_or(0)] += tally.count;
  }
  counts.otherThan = [&feature, shapes](std::uint64_t elements) {
    std::vector<FilterSubject::Literal> fitting;
    for (const auto& [shape, count] : shapes) {
      if (count == elements) fitting.emplace_back(shape);
    }
    return FilterSubject(Measure::Dimensions, feature.key).isNotIn(fitting);
  };
  return counts;
}

/// The right ways first, and those that take large features before small ones.
std::vector<ElementCounts> waysToCount(const Profile& profile) {
  std::vector<ElementCounts> ways;
  for (const FeatureProfile& feature : profile.features) {
    if (feature.commonestType() != FeatureType::Binary) {
      ElementCounts& counts =
          ways.emplace_back(ElementCounts{&feature, {}, [&feature](std::uint64_t elements) {
                                            return FilterSubject(Measure::Length, feature.key).isNot(elements);
                                          }});
      for (const auto& [length, tally] : feature.recordLengths().classes) counts.values[length] = tally.count;
      if (feature.recordLengths().most < 2) ways.pop_back();
    } else if (holdsBinaryForms(feature)) {
      const Kind kind = feature.encodings.commonest()->first.kind;
      if (kind != Kind::Raw && kind != Kind::Unknown) ways.push_back(decodedCounts(feature, 0));
      for (const int channels : isEncodedPicture(kind) ? std::vector{3, 1} : std::vector<int>())
        ways.push_back(decodedCounts(feature, channels));
      for (const std::uint64_t unit : {1, 4, 8, 2}) ways.push_back(rawCounts(feature, unit));
    }
  }
  std::erase_if(ways, [](const ElementCounts& each) { return each.values.empty(); });
  std::ranges::stable_sort(ways, std::greater(), [](const ElementCounts& each) {
    return std::pair(each.mistake.empty(), each.feature->sizes.sum);
  });
  return ways;
}

void blameOddCounts(Explainer& explainer, const ElementCounts& way, std::uint64_t wanted, std::string effect) {
  explainer.blameMatches(
      {.rule = way.feature->commonestType() == FeatureType::Binary ? Rule::OddShape : Rule::OddLength,
       .severity = Severity::Warning,
       .message = fmt::format("{} It does not give {}", featureSentence(explainer.profile(), *way.feature),
                              counted(wanted, "value")),
       .effect = std::move(effect),
       .fix =
           "Bring every value to one shape, where it is written or right after decoding; or leave those records out.",
       .feature = way.feature->key,
       .filter = way.otherThan(wanted)});
}

void explainReshape(Explainer& explainer, std::uint64_t found, std::uint64_t wanted) {
  const std::vector<ElementCounts> ways = waysToCount(explainer.profile());
  std::set<const FeatureProfile*> told;
  for (const ElementCounts& way : ways) {
    if (!way.values.contains(found) || told.contains(way.feature)) continue;
    // A reshape to the record's own height and width fails only where they are wrong.
    const bool sized = way.feature->fitting * 2 > way.feature->present;
    if (sized && explainer.blameAnalyzed(Rule::SizeMismatch, way.feature)) {
      told.insert(way.feature);
    } else if (way.values.contains(wanted) && (way.mistake.empty() || way.usual() == wanted)) {
      blameOddCounts(explainer, way, wanted, "The reshape fails on each.");
      told.insert(way.feature);
    }
  }
  for (const bool inBatches : {false, true}) {
    for (const ElementCounts& way : explainer.hasFindings() ? std::span<const ElementCounts>() : ways) {
      const std::uint64_t each = inBatches ? way.usual() : found;
      const bool fits = inBatches ? each > 1 && found % each == 0 && found > 0 && each != wanted &&
                                        wanted % (found / each) == 0 && wanted != found
                                  : way.values.contains(found);
      if (!fits || !told.insert(way.feature).second) continue;
      const std::string gives = inBatches ? fmt::format("A batch of {} gives", found / each) : "It gives";
      explainer.blameReader(
          *way.feature, fmt::format("{}{}{} {}, and the reshape asks for {}.", way.mistake,
                                    way.mistake.empty() ? "" : " ", gives, counted(found, "value"), grouped(wanted)));
    }
  }
}

void explainBatching(Explainer& explainer, const Shape& one, const Shape& other) {
  const std::uint64_t first = elementCount(one).value_or(0);
  const std::uint64_t second = elementCount(other).value_or(0);
  std::set<const FeatureProfile*> told;
  for (const ElementCounts& way : waysToCount(explainer.profile())) {
    if (!way.mistake.empty() || !way.values.contains(first) || !way.values.contains(second) || way.values.size() < 2 ||
        !told.insert(way.feature).second)
      continue;
    if (way.values.at(way.usual()) * 10 >= way.feature->present * 9) {
      blameOddCounts(explainer, way, way.usual(), "A batch that holds one of them fails.");
      continue;
    }
    const bool picture = one.size() == 3;
    explainer.blame(
        {.rule = Rule::WrongReader,
         .severity = Severity::Error,
         .message = featureSentence(explainer.profile(), *way.feature) + " batch() needs one shape.",
         .effect = "Their sizes vary, which is no fault in itself.",
         .fix = picture ? "Resize each picture before batching." : "Pad each batch, or make it ragged.",
         .code = picture ? "image = tf.image.resize(image, [224, 224])" : "dataset = dataset.padded_batch(batch_size)",
         .feature = way.feature->key});
  }
}

void explainUndecoded(Explainer& explainer) {
  std::vector<const FeatureProfile*> features;
  for (const FeatureProfile& feature : explainer.profile().features) {
    if (holdsBinaryForms(feature) && explainer.specOf(feature).decoding) features.push_back(&feature);
  }
  std::ranges::stable_sort(features, std::greater(), [](const FeatureProfile* each) { return each->sizes.sum; });
  // Picture ops and convolutions want an axis for the channels, even if there is one.
  const bool wantsChannels =
      explainer.peek("must be (?:at least )?rank [34]|ndim=4,|either 3 or 4 dimensions").has_value();
  for (const FeatureProfile* feature : features) {
    FeatureSpec spec = explainer.specOf(*feature);
    if (auto& decoding = spec.decoding;
        wantsChannels && decoding->shape && decoding->shape->size() == 2 && decoding->shapeKey.empty()) {
      decoding->shape->push_back(1);
      decoding->reason += decoding->reason.empty() ? "with an axis for one channel" : "; with an axis for one channel";
    }
    explainer.blameReader(*feature, spec,
                          feature->commonestType() == FeatureType::Binary
                              ? "Parsing gives it as one string, which has no shape until it is decoded and reshaped."
                              : "Parsing gives it as a flat list.");
  }
}

/// A crop needs a picture at least as large.
void explainCrop(Explainer& explainer, const Shape& crop) {
  for (const FeatureProfile& feature : explainer.profile().features) {
    std::set<std::string> small;
    for (const auto& [form, tally] : feature.forms.classes) {
      const auto isSmaller = [&](std::size_t axis) {
        return axis < crop.size() && axis < form.shape.size() && form.shape[axis] < crop[axis];
      };
      if (form.shape.size() > 1 && (isSmaller(0) || isSmaller(1))) small.insert(shapeText(form.shape));
    }
    if (small.empty()) continue;
    explainer.blameMatches(
        {.rule = Rule::OddShape,
         .severity = Severity::Error,
         .message = fmt::format("{} is smaller than the crop of {}", quoteName(feature.key), shapeText(crop)),
         .effect = "random_crop fails on each.",
         .fix = "Resize or pad each picture before the crop, or leave those records out.",
         .code = crop.size() < 2
                     ? ""
                     : fmt::format("image = tf.image.resize(image, tf.maximum(tf.shape(image)[:2], [{}, {}]))", crop[0],
                                   crop[1]),
         .feature = feature.key,
         .filter = FilterSubject(Measure::Dimensions, feature.key).isIn({small.begin(), small.end()})});
  }
}

void explainTransform(Explainer& explainer, const std::string& key) {
  constexpr const char* kMistake =
      "Transform needs every size but the batch's to be static, and decoding alone leaves it unknown.";
  if (const FeatureProfile* feature = explainer.profile().find(key))
    return explainer.blameReader(*feature, kMistake, true);
  // The error names an output, which is often an input's key and a suffix.
  for (const bool anyKey : {false, true}) {
    for (const FeatureProfile& feature :
         explainer.hasFindings() ? std::span<const FeatureProfile>() : explainer.profile().features) {
      if (anyKey ? holdsBinaryForms(feature) : key.starts_with(feature.key + "_"))
        explainer.blameReader(feature, kMistake, true);
    }
  }
}

}  // namespace

void explainShapeErrors(Explainer& explainer) {
  auto sizes = explainer.match(
      R"(reshape is a tensor with (\d+) values, but the requested shape (?:has|requires a multiple of) (\d+))",
      "a reshape");
  if (!sizes)
    sizes =
        explainer.match(R"(Cannot reshape a tensor with (\d+) elements to shape \S+ \((\d+) elements\))", "a reshape");
  // NumPy's reshape of bytes is explained with the decoders.
  if (const auto array = explainer.peek(R"(cannot reshape array of size (\d+) into shape (\([^)]*\)))");
      array && !explainer.hasFindings())
    sizes = Captures{(*array)[0], std::to_string(elementCount(shapeIn((*array)[1])).value_or(0))};
  if (sizes) explainReshape(explainer, numberIn((*sizes)[0]), numberIn((*sizes)[1]));

  constexpr const char* kBatching =
      R"((?:First element had shape|Shapes are: \[tensor\]:) (\[[^\]]*\])(?: and element \d+ had shape|, \[batch\]:) (\[[^\]]*\]))";
  if (const auto shapes = explainer.match(kBatching, "values of different shapes in one batch"))
    explainBatching(explainer, shapeIn((*shapes)[0]), shapeIn((*shapes)[1]));

  if (const auto crop = explainer.match(R"(Need value.shape >= size, got \] \[[^\]]*\] (\[[^\]]*\]))",
                                        "a picture that is smaller than its crop"))
    explainCrop(explainer, shapeIn((*crop)[0]));
  if (const auto key =
          explainer.match(R"(Feature '?(\S+?)'? (?:\(.*?\) )?had invalid shape .{0,80}? for FixedLenFeature)",
                          "a shape that Transform does not know"))
    explainTransform(explainer, (*key)[0]);

  constexpr const char* kUndecoded =
      R"(rank of shape must be at least \d+ not: [01]|Shape must be (?:at least )?rank [2-5] but is rank [01]|expected (?:min_)?ndim=[2-5], found ndim=[01]|)"
      R"(Cast string to \w+ is not supported|'images?' (?:must have either 3 or 4 dimensions|contains no shape)|as_list\(\) is not defined on an unknown TensorShape|)"
      R"(Cannot take the length of [Ss]hape with unknown rank|DataType string not in list of allowed values)";
  if (explainer.match(kUndecoded, "a tensor that was never decoded or given its shape")) explainUndecoded(explainer);
}

}  // namespace rs
