#include "core/media/infer/value_form.h"

#include <algorithm>

#include "core/media/codecs/field_tree.h"
#include "core/media/codecs/wrapping.h"
#include "core/media/infer/fitting.h"

namespace rs {
namespace {

bool isElementSize(std::uint64_t total, std::uint64_t elements) {
  return total % elements == 0 && total / elements <= 16 && std::has_single_bit(total / elements);
}

bool shapeFitsSaid(const Reading& reading, const SiblingValues& said) {
  const Shape& shape = reading.shape;
  if (said.height && said.width) {
    const std::array sides{*said.height, *said.width};
    if (!std::ranges::search(shape, sides).empty()) return true;
    const auto pixels = elementCount({sides.begin(), sides.end()});
    return shape.size() == 1 && pixels > 0 && shape[0] % *pixels == 0;
  }
  const Shape wanted(said.shape().begin(), said.shape().end());
  if (isEncodedPicture(reading.kind)) return !std::ranges::search(wanted, std::span(shape).last(3).first(2)).empty();
  return elementCount(shape) == elementCount(wanted);
}

/// `size` counts bytes, or a list's values.
bool sizeFitsSaid(std::uint64_t size, bool isList, const SiblingValues& said) {
  const bool sides = said.height && said.width;
  Shape shape(said.shape().begin(), said.shape().end());
  if (sides) shape = {*said.height, *said.width, said.channels.value_or(1), said.frames.value_or(1)};
  const bool open = std::erase(shape, kUnknownSize) != 0 || (sides && !said.channels);
  const std::uint64_t elements = elementCount(shape).value_or(0);
  if (elements == 0) return false;
  if (open) return size % elements == 0;
  return isList ? size == elements : isElementSize(size, elements);
}

ValueInfo::Fit fitOf(const Reading& reading, const Subject& subject, const SiblingValues& said) {
  using enum ValueInfo::Fit;
  const bool sized = (said.height && said.width) || said.rank > 0;
  if (!sized || reading.soundness != Soundness::Sound || reading.kind == Kind::Text || reading.kind == Kind::Protobuf ||
      isEncodedSound(reading.kind))
    return Unsaid;
  if (reading.certainty == Certainty::Described && reading.problem.empty()) return Fits;
  if (reading.kind == Kind::Unknown || reading.kind == Kind::Raw || reading.kind == Kind::List)
    return sizeFitsSaid(subject.wrappedIn(reading.wrapping).size(), subject.isList(), said) ? Fits : Misfits;
  if (!reading.dtype) return Unsaid;
  return shapeFitsSaid(reading, said) ? Fits : Misfits;
}

std::uint64_t hashOfSaid(const SiblingValues& said) {
  std::uint64_t hash = said.dtype ? static_cast<std::uint64_t>(*said.dtype) : 0;
  const auto add = [&](std::int64_t size) { hash = hash * 0x9E3779B97F4A7C15U + size; };
  for (const auto& size : {said.height, said.width, said.channels, said.frames}) add(size.value_or(-2));
  for (const std::int64_t size : said.shape()) add(size);
  return hash;
}

std::uint64_t hashOfHeader(const Header& header) {
  std::uint64_t hash = combineHashes(static_cast<std::uint64_t>(header.kind), static_cast<std::uint64_t>(header.dtype));
  hash = combineHashes(hash, header.storedChannels + (header.fault.size() << 8));
  for (const std::int64_t size : header.shape()) hash = combineHashes(hash, size);
  return hash;
}

}  // namespace

std::string ValueForm::phrase() const {
  const std::string_view title = kindTitle(encoding.kind);
  if (!encoding.dtype) {
    if (encoding.kind == Kind::Text || encoding.kind == Kind::Unknown) return std::string(title);
    return fmt::format("{} {}", encoding.kind == Kind::Protobuf ? "a" : "an unreadable", title);
  }
  const std::string_view dtype = dtypeName(*encoding.dtype);
  if (isEncodedPicture(encoding.kind)) {
    return fmt::format("a {} {}{}{}", shapeText(shape), encoding.isCmyk() ? "CMYK " : "",
                       dtype == "uint16"    ? "16-bit "
                       : dtype == "float32" ? "float32 "
                                            : "",
                       title);
  }
  if (encoding.kind == Kind::Raw)
    return fmt::format("{}raw {} {}", guessed ? "probably " : "", dtype, shapeText(shape));
  const bool uncertain = guessed && encoding.kind == Kind::List;
  return fmt::format("{}{} {} {} {}", uncertain ? "probably " : "", dtype[0] == 'i' ? "an" : "a", dtype,
                     shapeText(shape), title);
}

FormReader::FormReader(const Readings& readings, const Example& example, const Feature& feature)
    : readings_(&readings), traits_(readings.traitsOf(example, feature)) {
  const auto view = readings.views().find(feature.key);
  const bool chosen = view != readings.views().end();
  dependsOnContent_ = traits_.compression != Wrapping::None || (traits_.hint && !traits_.hint->shapeKey.empty());
  takesText_ = !chosen && !dependsOnContent_ && !isEncodedSound(traits_.stated) && traits_.kind != Kind::Raw &&
               traits_.wrapping == Wrapping::None && (!traits_.hint || traits_.hint->role == FeatureHint::Role::Text);
  for (const View::Size& size : chosen ? std::span(view->second.sizes) : std::span<const View::Size>()) {
    if (const auto* key = std::get_if<std::string>(&size)) viewKeys_.push_back(*key);
  }
  dependsOnRecord_ = traits_.siblings.givesSize() || !traits_.siblings.dtype.empty();
}

const ValueInfo& FormReader::text() {
  static const ValueInfo text{.form = {.encoding = {.kind = Kind::Text}},
                              .reading = {.kind = Kind::Text, .display = Display::Text}};
  return text;
}

std::uint64_t FormReader::contextIn(const Example& example) {
  if (dependsOnRecord_) {
    const std::uint64_t fingerprint = traits_.siblings.fingerprint(example);
    if (std::exchange(lastFingerprint_, fingerprint) != fingerprint)
      lastSaid_ = hashOfSaid(traits_.siblings.lookUp(example));
  }
  std::uint64_t context = lastSaid_;
  for (const std::string& key : viewKeys_) {
    const Feature* size = example.find(key);
    context = combineHashes(context, size != nullptr ? size->onlyInt().value_or(0) : 0);
  }
  return context;
}

const ValueInfo& FormReader::classify(const Example& example, const Feature& feature, Bytes value) {
  return classifyIn(&example, std::nullopt, feature, value);
}

const ValueInfo& FormReader::classify(const LazyExample& example, std::uint64_t siblingFingerprint,
                                      const Feature& feature, Bytes value) {
  return classifyIn<const LazyExample&>(example, siblingFingerprint, feature, value);
}

template <class Record>
const ValueInfo& FormReader::classifyIn(Record example, std::optional<std::uint64_t> siblingFingerprint,
                                        const Feature& feature, Bytes value) {
  const bool isList = feature.type != FeatureType::Binary;
  if (dependsOnContent_ && !isList) return classifyContent(*example, feature, value);
  const bool repeats = !isList && !lastHeader_.empty() && value.size() == lastSize_ && value.starts_with(lastHeader_);
  const Kind kind = isList || repeats ? Kind::List : sniff(value);
  const bool wrapped = !isList && traits_.wrapping != Wrapping::None;
  const bool usualRaw = traits_.kind == Kind::Raw && value.size() == traits_.size;
  const bool textual = kind == Kind::Unknown && !usualRaw && startsAsText(value);
  if (textual && takesText_ && (traits_.kind == Kind::Text || !startsLikeBase64(value))) return text();

  // What is inside a wrapping may have a header of its own.
  if (kind == Kind::Unknown && (wrapped || textual) && !usualRaw) return classifyContent(*example, feature, value);
  const bool saysTheSame =
      viewKeys_.empty() && (!dependsOnRecord_ || (siblingFingerprint && siblingFingerprint == lastSiblingFingerprint_));
  const std::uint64_t context = saysTheSame ? lastContext_ : contextIn(*example);
  lastSiblingFingerprint_ = siblingFingerprint;
  if (repeats && context == lastContext_) return *last_;

  const Header header = isList || kind == Kind::Unknown ? Header{} : probe(value);
  std::uint64_t signature =
      combineHashes(context, isList ? feature.count * 4ULL + static_cast<int>(feature.type) : textual);
  if (!isList && !isEncodedPicture(header.kind)) signature = combineHashes(signature, value.size());
  if (header.kind != Kind::Unknown) signature = combineHashes(signature, hashOfHeader(header));
  if (kind == Kind::Unknown && traits_.kind == Kind::Protobuf) signature += looksLikeMessage(value) ? 1 : 0;
  if (kind == Kind::Unknown && traits_.stated != Kind::Unknown)
    signature = combineHashes(signature, hashOf(value.substr(0, 6)));

  const ValueInfo*& known = known_[signature];
  if (known == nullptr) known = &keep(classifyUncached(*example, feature, value, header));
  last_ = known;
  lastContext_ = context;
  lastSize_ = value.size();
  const bool contentIsTail = header.content.data() != nullptr && header.content.end() == value.end();
  lastHeader_.assign(contentIsTail ? value.substr(0, header.content.data() - value.data()) : Bytes());
  return *known;
}

const ValueInfo& FormReader::keep(ValueInfo info) {
  return info.reading.kind == Kind::Text ? text() : infos_.emplace_back(std::move(info));
}

const ValueInfo& FormReader::classifyContent(const Example& example, const Feature& feature, Bytes value) {
  ValueInfo info = classifyUncached(example, feature, value, {});
  const std::string description = info.reading.summary() + info.reading.problem + info.saidSize;
  const ValueInfo*& known = known_[combineHashes(hashOf(description), static_cast<std::uint64_t>(info.fit))];
  if (known == nullptr) known = &keep(std::move(info));
  return *known;
}

ValueInfo FormReader::classifyUncached(const Example& example, const Feature& feature, Bytes value,
                                       const Header& header) const {
  const Feature single = feature.type == FeatureType::Binary ? onlyString(feature, value) : feature;
  Reading reading = readings_->read(example, single);
  if (reading.kind == Kind::Text) return text();

  ValueInfo info;
  info.form = {{reading.kind, reading.dtype}, reading.shape, reading.certainty == Certainty::Guessed};
  if (!reading.dtype) info.form = {{reading.kind}};
  if (isEncodedPicture(reading.kind) && reading.dtype) {
    const auto decoded = static_cast<std::uint8_t>(reading.shape.back());
    info.form.encoding.channels = header.cmyk ? 4 : decoded;
  }
  const SiblingValues said = traits_.siblings.lookUp(example);
  info.fit = fitOf(reading, {&example, &single, value}, said);
  if (info.fit != ValueInfo::Fit::Unsaid) info.saidSize = siblingSizeText(traits_.siblings, said);
  if (reading.wrapping == Wrapping::None && reading.kind == Kind::Raw && reading.dtype && !reading.layout.bigEndian)
    info.contentOffset = 0;
  if (header.kind == reading.kind && header.content.data() != nullptr && header.fault.empty() && !header.bigEndian)
    info.contentOffset = header.content.data() - value.data();
  info.reading = std::move(reading);
  return info;
}

}  // namespace rs
