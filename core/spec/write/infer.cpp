#include "core/spec/write/infer.h"

#include "core/base/text.h"
#include "core/dataset/record_reader.h"
#include "core/media/codecs/decode.h"
#include "core/media/infer/feature_traits.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

/// The shape that the values of one encoding share.
struct SharedShape {
  std::optional<Shape> shape;
  /// How many values have it.
  std::uint64_t count = 0;
};

bool decodesAlike(const Encoding& one, const Encoding& usual) {
  if (isEncodedPicture(usual.kind)) return isTensorFlowPicture(one.kind) && one.dtype;
  return one.kind == usual.kind && one.dtype == usual.dtype;
}

/// `mayDepart` lets a rare few values have another shape.
SharedShape sharedShape(const FeatureProfile& feature, const Encoding& usual, bool mayDepart) {
  const std::uint64_t peers =
      feature.encodings.where([&](const Encoding& each) { return decodesAlike(each, usual); }).count;
  const auto& [commonest, tally] = *feature.forms.commonest();
  if (mayDepart && decodesAlike(commonest.encoding, usual) && isRare(peers - tally.count, peers))
    return {commonest.shape, tally.count};
  std::optional<Shape> shape;
  for (const auto& [form, each] : feature.forms.classes) {
    if (!decodesAlike(form.encoding, usual)) continue;
    if (!shape) shape = form.shape;
    if (form.shape.size() != shape->size()) return {std::nullopt, peers};
    for (std::size_t axis = 0; axis < shape->size(); ++axis) {
      if (form.shape[axis] != (*shape)[axis] || feature.forms.others.count > 0) (*shape)[axis] = kUnknownSize;
    }
  }
  return {shape, peers};
}

/// Names the features that give the sizes which vary.
void addSizeKeys(Decoding& decoding, const Readings& readings, const Example& example, const Feature& sample) {
  if (!decoding.shape || elementCount(*decoding.shape)) return;
  Shape& shape = *decoding.shape;
  const auto view = readings.views().find(sample.key);
  const FeatureTraits traits = readings.traitsOf(example, sample);
  const SiblingKeys& keys = traits.siblings;
  if (view != readings.views().end() && view->second.sizes.size() == shape.size()) {
    for (const View::Size& size : view->second.sizes) {
      const auto* number = std::get_if<std::int64_t>(&size);
      shape[decoding.sizeKeys.size()] = number != nullptr ? *number : kUnknownSize;
      decoding.sizeKeys.push_back(number != nullptr ? "" : std::get<std::string>(size));
    }
  } else if (traits.hint && !traits.hint->shapeKey.empty() && traits.hint->sequences.empty()) {
    decoding.shapeKey = traits.hint->shapeKey;
    return;
  } else if (traits.described && !keys.height.empty() && !keys.width.empty() && shape.size() > 1) {
    decoding.sizeKeys = {keys.height, keys.width};
    if (shape.size() > 2 && decoding.layout.axes != Axes::GreyFrames)
      decoding.sizeKeys.insert(
          decoding.layout.axes == Axes::ChannelsFirst ? decoding.sizeKeys.begin() : decoding.sizeKeys.end(),
          keys.channels);
    if (shape.size() > decoding.sizeKeys.size()) decoding.sizeKeys.insert(decoding.sizeKeys.begin(), keys.frames);
    decoding.sizeKeys.resize(shape.size());
  } else if (traits.described && !keys.shape.empty() && sample.count == 1) {
    decoding.shapeKey = keys.shape;
    return;
  }
  decoding.sizeKeys.resize(shape.size());
  std::size_t open = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != kUnknownSize) decoding.sizeKeys[axis].clear();
    open += shape[axis] == kUnknownSize && decoding.sizeKeys[axis].empty() ? 1 : 0;
  }
  if (open > 1) decoding.shape.reset();
}

void choosePictureDecoding(Decoding& decoding, const FeatureProfile& feature, const Encoding& usual) {
  const auto differs = [&](const Encoding& each) {
    return decodesAlike(each, usual) && each.channels != usual.channels;
  };
  decoding.step = Decoding::Step::Image;
  decoding.channels = usual.isCmyk() || feature.encodings.where(differs).count > 0 ? 3 : usual.channels;
  if (!decoding.shape || (decoding.shape->size() == 4 && !mediaFormat(usual.kind).hasFrameAxis))
    decoding.shape = Shape(3, kUnknownSize);
  decoding.shape->back() = decoding.channels;
  // The decoder cannot be asked for grey with alpha, but gives it if that is stored.
  if (decoding.channels == 2) decoding.channels = 0;
  if (usual.dtype == DType::Float32) decoding.channels = 4;
}

/// What is known of a decoding besides its steps.
struct DecodingSupport {
  /// The number of values that it reads.
  std::uint64_t decoded = 0;
  /// If it is an ambiguous guess: the candidates.
  std::vector<std::string> dtypes;
  std::vector<std::string> shapes;
};

void noteAlternatives(DecodingSupport& support, const FeatureTraits& traits, const Reading& reading) {
  const bool guessed = reading.certainty == Certainty::Guessed;
  // Sizes beside the bytes give the width of an element, and not its type.
  const bool typeGuessed =
      guessed || (reading.certainty == Certainty::Described && !traits.hint && traits.siblings.dtype.empty());
  if (reading.kind == Kind::Raw && typeGuessed) {
    std::vector<DType> others = traits.otherDTypes;
    if (!traits.element)
      others = {DType::UInt8, DType::Int16, DType::Float16, DType::Int32, DType::Float32, DType::Int64};
    std::erase_if(others, [&](DType each) {
      return each == reading.dtype || (!guessed && dtypeSize(each) != dtypeSize(*reading.dtype));
    });
    if (!others.empty()) others.insert(others.begin(), *reading.dtype);
    for (const DType dtype : others) support.dtypes.emplace_back(dtypeName(dtype));
  }
  if (traits.otherShapes.empty() ||
      !(guessed || (reading.kind == Kind::List && reading.certainty == Certainty::Stated)))
    return;
  if (traits.picture) support.shapes.push_back(shapeCode(traits.picture->shape));
  for (const Shape& shape : traits.otherShapes) support.shapes.push_back(shapeCode(shape));
}

std::optional<Decoding> decodingOf(const FeatureProfile& feature, const Readings& readings, const Example& example,
                                   const Feature& sample, DecodingSupport& support) {
  const Encoding usual = feature.encodings.commonest()->first;
  const Reading reading = readings.read(example, sample);
  if (!usual.dtype || mediaFormat(usual.kind).unknownToTensorFlow()) return std::nullopt;
  const bool chosen = reading.certainty == Certainty::Chosen;
  const FeatureTraits traits = readings.traitsOf(example, sample);
  noteAlternatives(support, traits, reading);
  // A value that states its shape, or has it beside it, needs no shape in common with the others.
  const bool sized = traits.described || traits.hint || (usual.kind == Kind::Tensor && !chosen);
  const SharedShape shared =
      sharedShape(feature, usual, !isEncodedPicture(usual.kind) && !sized && !isEncodedSound(usual.kind));
  support.decoded = shared.count;
  Decoding decoding{.dtype = *usual.dtype, .shape = shared.shape, .wrapping = reading.wrapping};
  if (reading.certainty != Certainty::Stated)
    decoding.reason = (reading.certainty == Certainty::Guessed ? "a guess: " : "") + reading.evidence;
  if (chosen || usual.kind == Kind::Raw || usual.kind == Kind::List) decoding.layout = reading.layout;

  std::string buffer;
  const Bytes inner = unwrap(sample.stringAt(0), reading.wrapping, buffer).value_or("");
  const Header header = probe(inner);
  if (isEncodedPicture(usual.kind)) {
    choosePictureDecoding(decoding, feature, usual);
  } else if (usual.kind == Kind::Tensor) {
    decoding.step = Decoding::Step::Tensor;
  } else if (usual.kind == Kind::Wav) {
    if (header.sampleBits != 16) return std::nullopt;
    decoding.step = Decoding::Step::Wav;
    decoding.dtype = DType::Float32;
  } else {
    if (usual.kind == Kind::List) decoding.step = Decoding::Step::Reshape;
    if (usual.kind == Kind::Npy) {
      if (header.kind != Kind::Npy || header.content.data() == nullptr) return std::nullopt;
      decoding.headerSize = header.content.data() - inner.data();
      decoding.bigEndian = header.bigEndian;
      decoding.columnMajor = header.columnMajor;
    }
    addSizeKeys(decoding, readings, example, sample);
  }
  return decoding;
}

/// The first that is not empty, in the first few records that have the key.
std::optional<Decoding> decodingFromSample(const Dataset& dataset, const FeatureProfile& feature,
                                           const Readings& readings, DecodingSupport& support) {
  constexpr std::uint64_t kMaxTried = 1000;
  std::optional<Decoding> decoding;
  const Range tried{feature.firstRecord, std::min(dataset.recordCount(), feature.firstRecord + kMaxTried)};
  const Kind usual = feature.encodings.commonest()->first.kind;
  RecordReader(dataset).sample(RecordSet(tried), [&](const Record& record) {
    const Example example(record.payload);
    const FeatureList* list = feature.isList ? example.findList(feature.key) : nullptr;
    const Feature* sample = list != nullptr && !list->steps.empty() ? list->steps.data() : example.find(feature.key);
    if (sample == nullptr || sample->emptiness() != Emptiness::NotEmpty ||
        readings.read(example, *sample).kind != usual)
      return true;
    decoding = decodingOf(feature, readings, example, *sample, support);
    return false;
  });
  return decoding;
}

FeatureSpec parsingOf(const Profile& profile, const FeatureProfile& feature) {
  using enum FeatureSpec::Form;
  const FeatureType type = feature.commonestType();
  FeatureSpec entry{.key = feature.key,
                    .type = type == FeatureType::None ? FeatureType::Binary : type,
                    .form = Ragged,
                    .isList = feature.isList};
  const std::uint64_t noKind = feature.ofEmptiness(Emptiness::NoKind).count;
  const std::uint64_t longest = feature.lengths.most;
  const std::uint64_t full = feature.lengths.where([longest](std::uint64_t length) { return length == longest; }).count;
  // A feature with no kind takes the default, but not in a SequenceExample.
  const bool sequence = profile.features.back().isList;
  if (longest == 0 || !feature.lengths.exact() || full + (sequence ? 0 : noKind) != feature.lengths.total())
    return entry;
  entry.required = feature.present == profile.examples && noKind == 0;
  // Zeros are a misleading default for a picture or a vector.
  if (!entry.required && !feature.isList && (longest > 1 || holdsBinaryForms(feature))) return entry;
  // Nor is -1 for an absent number, if the data has such numbers itself.
  if (!entry.required && !feature.isList && type == FeatureType::Int64 && feature.numbers.least.number() < 0)
    return entry;
  entry.form = feature.isList ? Rows : Fixed;
  if (longest > 1) entry.shape = {static_cast<std::int64_t>(longest)};
  return entry;
}

FeatureSpec inferCounting(const Dataset& dataset, const Profile& profile, const FeatureProfile& feature,
                          const Readings& readings, DecodingSupport& support) {
  FeatureSpec entry = parsingOf(profile, feature);
  const bool numbers = entry.type != FeatureType::Binary;
  const bool shaped =
      numbers ? !feature.isList && feature.forms.total() == profile.examples : holdsBinaryForms(feature);
  const bool nested = feature.isList && (entry.form == FeatureSpec::Form::Ragged || !entry.shape.empty());
  if (shaped && !nested && !feature.forms.classes.empty())
    entry.decoding = decodingFromSample(dataset, feature, readings, support);
  if (numbers && entry.decoding && entry.decoding->shape.value_or(Shape()).size() < 2) entry.decoding.reset();
  return entry;
}

std::uint64_t brokenValues(const std::map<std::string, DecodingFaults>& faults, const FeatureSpec& entry) {
  const auto own = faults.find(entry.key);
  if (own == faults.end()) return 0;
  const bool sized = entry.decoding && (!entry.decoding->sizeKeys.empty() || !entry.decoding->shapeKey.empty());
  return std::max(own->second.undecodable, sized ? own->second.missized : 0);
}

/// Undoes the decoding that an ambiguous guess would apply, and says so.
void dropAmbiguousGuess(FeatureSpec& entry, const DecodingSupport& support, std::vector<std::string>& remarks) {
  const auto tell = [&](std::string_view outcome, const std::vector<std::string>& candidates) {
    remarks.push_back(fmt::format("{}: it could be {}; `recordscope spec --as KEY=VIEW` says which", outcome,
                                  fmt::join(candidates, " or ")));
  };
  if (!support.dtypes.empty()) {
    entry.decoding.reset();
    return tell("left as stored", support.dtypes);
  }
  if (support.shapes.empty()) return;
  // The guessed picture was the only evidence for uint8.
  if (entry.decoding && entry.type == FeatureType::Binary && entry.decoding->dtype != DType::UInt8) {
    entry.decoding = Decoding{.dtype = entry.decoding->dtype,
                              .shape = Shape{kUnknownSize},
                              .wrapping = entry.decoding->wrapping,
                              .reason = "a guess, from how the bytes are distributed"};
  } else {
    entry.decoding.reset();
  }
  tell(entry.decoding ? "left flat" : "left as stored", support.shapes);
}

/// Whether every record has the features that a decoding takes its sizes from.
bool hasItsSizes(const Decoding& decoding, const Profile& profile) {
  const auto isSteady = [&](const std::string& key) {
    const FeatureProfile* const sizes = profile.find(key);
    if (key.empty() || sizes == nullptr) return key.empty();
    return sizes->ofType(sizes->commonestType()).count == profile.examples &&
           sizes->commonestType() != FeatureType::Binary && sizes->lengths.least > 0;
  };
  return !decoding.shape || (isSteady(decoding.shapeKey) && std::ranges::all_of(decoding.sizeKeys, isSteady));
}

}  // namespace

FeatureSpec inferFeature(const Dataset& dataset, const Profile& profile, const FeatureProfile& feature,
                         const Readings& readings) {
  DecodingSupport support;
  return inferCounting(dataset, profile, feature, readings, support);
}

std::string inferredEntryCode(const Dataset& dataset, const Profile& profile, std::string_view key,
                              const Readings& readings) {
  const FeatureProfile* const feature = profile.find(key);
  if (feature == nullptr) return {};
  const FeatureSpec entry = inferFeature(dataset, profile, *feature, readings);
  const bool parses =
      feature->ofType(entry.type).count + feature->ofType(FeatureType::None).count == feature->fillings.total();
  return parses && entry.type != FeatureType::None ? entry.entryCode() : "";
}

InferredSpec inferSpec(const Dataset& dataset, const Profile& profile,
                       const std::map<std::string, DecodingFaults>& faults, const Readings& readings) {
  InferredSpec inferred{.spec = {ParseSpec::Op::Example},
                        .strangers = profile.records - profile.examples - profile.damaged};
  for (const FeatureProfile& feature : profile.features) {
    DecodingSupport support;
    FeatureSpec& entry =
        inferred.spec.features.emplace_back(inferCounting(dataset, profile, feature, readings, support));
    if (feature.isList) inferred.spec.op = ParseSpec::Op::SequenceExample;
    std::vector<std::string> remarks;
    const std::string_view unit = feature.isList ? "step" : "record";
    const std::uint64_t strangers =
        feature.fillings.total() - feature.ofType(entry.type).count - feature.ofType(FeatureType::None).count;
    const std::uint64_t values = entry.type == FeatureType::Binary ? feature.sizes.total() : feature.forms.total();
    const std::uint64_t undecoded =
        entry.decoding ? std::max(values - support.decoded, brokenValues(faults, entry)) : 0;
    const std::uint64_t absent =
        profile.examples - feature.present + (feature.isList ? 0 : feature.ofEmptiness(Emptiness::NoKind).count);
    if (absent > 0) remarks.push_back("absent from " + counted(absent, "record"));
    if (strangers > 0) {
      remarks.push_back(fmt::format("of another type in {}, where any entry would fail", counted(strangers, unit)));
      inferred.unparsable.insert(feature.key);
    }
    const bool undecodable = !entry.decoding && holdsBinaryForms(feature);
    dropAmbiguousGuess(entry, support, remarks);
    if (entry.decoding && (undecoded > 0 || !hasItsSizes(*entry.decoding, profile))) {
      remarks.push_back("left as stored: " +
                        (undecoded > 0 ? counted(undecoded, "value does", "values do") + " not decode as the others do"
                                       : "some records lack its sizes"));
      inferred.withheld[feature.key] = *std::exchange(entry.decoding, std::nullopt);
    }
    if (undecodable && support.shapes.empty()) remarks.push_back("left as stored: " + contentText(feature));
    if (!remarks.empty()) inferred.remarks[feature.key] = fmt::format("{}", fmt::join(remarks, "; "));
  }
  return inferred;
}

}  // namespace rs
