// What DecodeRaw, ParseTensor and the picture decoders say.
#include "core/base/text.h"
#include "core/checks/explain/explainer.h"
#include "core/profile/describe.h"
#include "core/query/filter_subject.h"

namespace rs {
namespace {

Kind usualKindOf(const FeatureProfile& feature) {
  const auto* usual = feature.encodings.commonest();
  return usual != nullptr && feature.commonestType() == FeatureType::Binary ? usual->first.kind : Kind::List;
}

bool isRawKind(Kind kind) {
  return kind == Kind::Raw || kind == Kind::Unknown;
}

/// Those that are decoded first, and among them the largest.
std::vector<const FeatureProfile*> bytesFeatures(Explainer& explainer) {
  std::vector<const FeatureProfile*> features;
  for (const FeatureProfile& feature : explainer.profile().features) {
    if (usualKindOf(feature) != Kind::List) features.push_back(&feature);
  }
  std::ranges::stable_sort(features, std::greater(), [](const FeatureProfile* each) {
    return std::pair(holdsBinaryForms(*each), each->sizes.sum);
  });
  return features;
}

bool hasSize(const FeatureProfile& feature, std::uint64_t size) {
  return feature.sizes.classes.contains(feature.sizes.classOf(size));
}

void blameUndecodable(Explainer& explainer, const FeatureProfile& feature, const Decoding& decoding) {
  FeatureSpec spec = explainer.specOf(feature);
  spec.decoding = decoding;
  for (Finding& finding : explainer.tryFeature(spec, Fault::Undecodable, "bytes that decode"))
    explainer.blame(std::move(finding));
}

void explainRawLength(Explainer& explainer, std::uint64_t size, std::uint64_t unit, const std::string& type) {
  for (const FeatureProfile* feature : bytesFeatures(explainer)) {
    if (!hasSize(*feature, size) || unit == 0 || (explainer.hasFindings() && !holdsBinaryForms(*feature))) continue;
    const Kind kind = usualKindOf(*feature);
    const std::uint64_t fitting = feature->sizes.where([unit](std::uint64_t each) { return each % unit == 0; }).count;
    if (!isRawKind(kind)) {
      explainer.blameReader(*feature, fmt::format("Its {} are not bare elements, so decode_raw cannot read them.",
                                                  counted(size, "byte")));
    } else if (fitting * 2 < feature->sizes.total()) {
      explainer.blameReader(*feature, fmt::format("Its {} are not {}.", counted(size, "byte"), printable(type)));
    } else {
      blameUndecodable(explainer, *feature, {.dtype = dtypeOfTensorFlowName(type).value_or(DType::UInt8)});
    }
  }
}

void explainUnequalSizes(Explainer& explainer, std::uint64_t one, std::uint64_t other) {
  for (const FeatureProfile* feature : bytesFeatures(explainer)) {
    if (!hasSize(*feature, one) || !hasSize(*feature, other) ||
        (explainer.hasFindings() && !holdsBinaryForms(*feature)))
      continue;
    const auto& [usual, tally] = *feature->sizes.commonest();
    if (!isRawKind(usualKindOf(*feature)) || tally.count * 2 < feature->sizes.total()) {
      explainer.blameReader(*feature,
                            "Its values differ in size, so they must be decoded one by one, before batching.");
      continue;
    }
    explainer.blameMatches({.rule = Rule::OddShape,
                            .severity = Severity::Warning,
                            .message = fmt::format("{} has another size than the usual {}", quoteName(feature->key),
                                                   counted(usual, "byte")),
                            .effect = "decode_raw fails on a batch that holds one of them.",
                            .fix = "Write every value with one dtype and shape, or leave those records out.",
                            .feature = feature->key,
                            .filter = FilterSubject(Measure::Size, feature->key).isNot(usual)});
  }
}

void explainTensorType(Explainer& explainer, std::optional<DType> stored, std::optional<DType> asked) {
  for (const FeatureProfile* feature : bytesFeatures(explainer)) {
    const auto tensorsOf = [&](std::optional<DType> dtype) {
      return feature->encodings
          .where([dtype](const Encoding& each) { return each.kind == Kind::Tensor && each.dtype == dtype; })
          .count;
    };
    if (!stored || !asked || tensorsOf(stored) == 0) continue;
    if (tensorsOf(asked) == 0) {
      explainer.blameReader(
          *feature, fmt::format("parse_tensor does not convert: ask for {}, and cast afterwards.", dtypeCode(*stored)));
    } else {
      blameUndecodable(explainer, *feature, {Decoding::Step::Tensor, *asked});
    }
  }
}

/// The decoder was given values that are not of its kind: a few of a feature that mostly is, or another feature.
template <class IsItsKind>
void blameOtherKinds(Explainer& explainer, IsItsKind isItsKind, const std::string& mistake) {
  const std::vector<const FeatureProfile*> features = bytesFeatures(explainer);
  const bool anyFits = std::ranges::any_of(features, [&](const FeatureProfile* each) { return isItsKind(*each); });
  for (const FeatureProfile* feature : features) {
    if (isItsKind(*feature)) {
      Decoding decoding = explainer.specOf(*feature).decoding.value_or(Decoding{Decoding::Step::Image});
      decoding.shape.reset();
      blameUndecodable(explainer, *feature, decoding);
    } else if (!anyFits && holdsBinaryForms(*feature)) {
      explainer.blameReader(*feature, mistake);
    }
  }
}

/// Decodes a feature outside TensorFlow, by an expression of `value`.
std::string pythonDecodingCode(const FeatureProfile& feature, std::string_view expression, std::optional<DType> dtype,
                               std::string_view imports) {
  if (!dtype || feature.isList || feature.lengths.most != 1) return {};
  return fmt::format("{}\nimage = tf.py_function(lambda value: {}, [{}], {})", imports, expression,
                     featureCode(feature), dtypeCode(*dtype));
}

void explainWav(Explainer& explainer) {
  const std::vector<const FeatureProfile*> features = bytesFeatures(explainer);
  for (const FeatureProfile* feature : features) {
    if (isEncodedSound(usualKindOf(*feature)))
      blameUndecodable(explainer, *feature, {.step = Decoding::Step::Wav, .dtype = DType::Float32});
  }
  if (std::ranges::any_of(features, [](const FeatureProfile* each) { return isEncodedSound(usualKindOf(*each)); }))
    return;
  for (const FeatureProfile* feature : features) {
    if (holdsBinaryForms(*feature)) explainer.blameReader(*feature, "It is no WAV file, so decode_wav cannot read it.");
  }
}

/// `elements` is how many NumPy made of the bytes. With 0, their number is not known.
void explainFromBuffer(Explainer& explainer, std::uint64_t elements, const Shape& wanted) {
  for (const FeatureProfile* feature : bytesFeatures(explainer)) {
    const auto fits = [&](std::uint64_t unit) { return hasSize(*feature, elements * unit); };
    if (!holdsBinaryForms(*feature) || (elements > 0 && std::ranges::none_of(std::array{1U, 2U, 4U, 8U}, fits)))
      continue;
    const auto& [usual, tally] = *feature->sizes.commonest();
    const bool usualFits = elementCount(wanted).value_or(0) > 0 && usual % *elementCount(wanted) == 0 &&
                           usual / *elementCount(wanted) <= 8;
    if (!isRawKind(usualKindOf(*feature))) {
      explainer.blameReader(*feature,
                            "np.frombuffer takes its bytes for bare elements, header and all. It must be decoded.");
    } else if (feature->sizes.classes.size() > 1 && (usualFits || elements == 0) && (elements != usual) &&
               tally.count * 2 > feature->sizes.total()) {
      explainer.blameMatches({.rule = Rule::OddShape,
                              .severity = Severity::Warning,
                              .message = fmt::format("{} has another size than the usual {}", quoteName(feature->key),
                                                     counted(usual, "byte")),
                              .effect = "The reshape fails on each.",
                              .fix = "Write every value with one dtype and shape, or leave those records out.",
                              .feature = feature->key,
                              .filter = FilterSubject(Measure::Size, feature->key).isNot(usual)});
    } else {
      explainer.blameReader(*feature, "The dtype or the shape that the code gives NumPy does not fit that.");
    }
  }
}

void explainPictures(Explainer& explainer, bool ofFormat) {
  for (const Finding& finding : explainer.analysis().findings) {
    if (finding.error == TensorFlowError::UndecodablePicture) explainer.blame(finding);
  }
  if (explainer.hasFindings() && !ofFormat) return;
  for (const FeatureProfile* feature : bytesFeatures(explainer)) {
    const Kind kind = usualKindOf(*feature);
    if (!isEncodedPicture(kind)) continue;
    const auto decoding = explainer.specOf(*feature).decoding;
    if (ofFormat && feature->ofEmptiness(Emptiness::EmptyString).count > 0)
      explainer.blameAnalyzed(Rule::EmptyFeature, feature);
    if (ofFormat && !isTensorFlowPicture(kind)) {
      explainer.blameCode(feature, fmt::format("TensorFlow's decoders do not read {}.", kindTitle(kind)),
                          "Write the pictures again as PNG or JPEG, or decode them with Pillow.",
                          pythonDecodingCode(*feature, "np.asarray(PIL.Image.open(io.BytesIO(value.numpy())))",
                                             feature->encodings.commonest()->first.dtype,
                                             "import io\nimport numpy as np\nimport PIL.Image"));
    }
    if (ofFormat && decoding && decoding->wrapping != Wrapping::None)
      explainer.blameReader(*feature, "The picture is wrapped, and must be unwrapped first.");
    const auto isCmyk = [](const Encoding& each) { return each.isCmyk(); };
    if (!ofFormat && feature->encodings.where(isCmyk).count > 0)
      blameUndecodable(explainer, *feature, {.step = Decoding::Step::Image, .channels = 1});
  }
  for (const FeatureProfile* feature : bytesFeatures(explainer)) {
    if (!ofFormat || usualKindOf(*feature) != Kind::Pickle) continue;
    explainer.blameCode(feature, "A pickle is no picture format, and only Python can read it.",
                        "Write the records again, with tf.io.encode_png or tf.io.serialize_tensor in place of "
                        "pickle.dumps. If you trust them, pickle.loads "
                        "inside tf.numpy_function reads them as they are.",
                        "");
  }
  if (explainer.hasFindings() || !ofFormat) return;
  blameOtherKinds(
      explainer, [](const FeatureProfile& each) { return isEncodedPicture(usualKindOf(each)); },
      "It is in no picture format, so no picture decoder reads it.");
}

}  // namespace

void explainDecodeErrors(Explainer& explainer) {
  if (const auto raw = explainer.match(
          R"(DecodeRaw has length (\d+) that is not a multiple of (\d+), the size of (\w+))", "the size of raw bytes"))
    explainRawLength(explainer, numberIn((*raw)[0]), numberIn((*raw)[1]), (*raw)[2]);
  if (const auto sizes = explainer.match(R"(to all be the same size, but element \d+ has size (\d+) != (\d+))",
                                         "the size of raw bytes"))
    explainUnequalSizes(explainer, numberIn((*sizes)[0]), numberIn((*sizes)[1]));
  if (const auto types = explainer.match(R"(Type mismatch between parsed tensor \((\w+)\) and dtype \((\w+)\))",
                                         "the dtype of a serialized tensor"))
    explainTensorType(explainer, dtypeOfTensorFlowName((*types)[0]), dtypeOfTensorFlowName((*types)[1]));
  if (explainer.match("Could not parse .?serialized.? as TensorProto|Cannot parse tensor from proto",
                      "bytes that are no serialized tensor"))
    blameOtherKinds(
        explainer, [](const FeatureProfile& each) { return usualKindOf(each) == Kind::Tensor; },
        "It was not written by serialize_tensor, so parse_tensor cannot read it.");

  constexpr const char* kFormat =
      R"(Unknown image file format|Expected image \(JPEG, PNG, or GIF\)|Input is empty|Not a JPEG file|Unable to decode bytes as JPEG|Invalid JPEG data, size|Invalid PNG header)";
  if (explainer.match(kFormat, "bytes that are no picture")) {
    explainPictures(explainer, true);
  } else if (explainer.match("jpeg::Uncompress failed|Invalid (?:JPEG|PNG|GIF)|Premature end of JPEG|Input size should "
                             "match|can't process optimized gif",
                             "a picture that does not decode")) {
    explainPictures(explainer, false);
  }
  constexpr const char* kWav =
      "Bad audio format for WAV|Can only read 16-bit WAV|Header mismatch: Expected (?:RIFF|WAVE|fmt)|Data too short "
      "when trying to read|"
      "Bad (?:file size|format chunk size|bytes per sample|bytes per second) (?:for|in) WAV|No data chunk found in "
      "WAV|Unexpected field .{0,8} in WAV";
  if (explainer.match(kWav, "a sound that does not decode")) explainWav(explainer);
  if (const auto sizes =
          explainer.match(R"(cannot reshape array of size (\d+) into shape (\([^)]*\)))", "NumPy's reshape"))
    explainFromBuffer(explainer, numberIn((*sizes)[0]), shapeIn((*sizes)[1]));
  if (explainer.match("(?:buffer|string) size must be a multiple of element size", "the size of raw bytes"))
    explainFromBuffer(explainer, 0, {});
  if (explainer.match("Corrupt JPEG data", "a damaged picture")) explainer.blameAnalyzed(Rule::BrokenImage);
}

}  // namespace rs
