#include "core/model/feed/binding.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/media/codecs/decode.h"
#include "core/model/description.h"

namespace rs {
namespace {

constexpr std::uint64_t kMaxFedValues = 1 << 28;

bool agreesWith(const Shape& shape, const Shape& wanted) {
  return std::ranges::equal(shape, wanted,
                            [](std::int64_t size, std::int64_t other) { return other < 0 || size == other; });
}

Shape withoutOnes(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

/// The shape that agrees with `wanted` and holds the same values, if only one does.
std::optional<Shape> fittedShape(const Shape& shape, Shape wanted) {
  if (agreesWith(shape, wanted)) return shape;
  Shape channelled = shape;
  channelled.push_back(1);
  if (agreesWith(channelled, wanted)) return channelled;
  const std::uint64_t count = elementCount(shape).value_or(0);
  Shape known = wanted;
  const std::size_t open = std::erase(known, kUnknownSize);
  const std::uint64_t unit = elementCount(known).value_or(0);
  if (open > 1 || unit == 0 || (open == 0 ? count != unit : count % unit != 0)) return std::nullopt;
  std::ranges::replace(wanted, kUnknownSize, static_cast<std::int64_t>(count / unit));
  return wanted;
}

/// Takes one feature through its steps.
class FeatureFeeder {
 public:
  FeatureFeeder(const Binding& binding, DType dtype) : binding_(binding), dtype_(dtype), wanted_(binding.input.shape) {
    if (wanted_ && binding.hasRows && !wanted_->empty()) wanted_->erase(wanted_->begin());
  }

  Result<Fed> feed(const Example& example, const Readings& readings) && {
    const Status done = take(example, readings).and_then([&] { return resize(); }).and_then([&] { return reshape(); });
    if (!done) return fail(done);
    if (fed_.value.dtype != dtype_) step("cast to {}", dtypeName(dtype_));
    const auto& range = binding_.pixelRange;
    if (range) step("map 0…255 to {}…{}", range->low, range->high);
    auto cast = castArray(std::move(fed_.value), dtype_, range);
    if (!cast) return fail(cast);
    fed_.value = std::move(*cast);
    if (const std::size_t copies = binding_.copies(); copies > 1) {
      if (fed_.value.size() >= kMaxFedValues / copies)
        return fail("the input takes over {} values", grouped(kMaxFedValues));
      step("repeat to fill the batch of {}", copies);
    }
    if (binding_.hasRows) fed_.value.shape.insert(fed_.value.shape.begin(), 1);
    return std::move(fed_);
  }

 private:
  template <class... Args>
  void step(fmt::format_string<Args...> format, Args&&... args) {
    fed_.steps.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  /// 0 if it is open.
  [[nodiscard]] std::uint64_t wantedCount() const { return wanted_ ? elementCount(*wanted_).value_or(0) : 0; }

  Status take(const Example& example, const Readings& readings) {
    if (wantedCount() > kMaxFedValues) return fail("the input takes over {} values", grouped(kMaxFedValues));
    const Feature* feature = example.find(binding_.from);
    if (feature == nullptr) {
      const FeatureList* list = example.findList(binding_.from);
      if (list == nullptr) return fail("it is absent");
      return stack(list->steps.size(), [&](std::size_t i) { return valuesOf(example, list->steps[i], readings); });
    }
    if (feature->type == FeatureType::None) return fail("it has no kind");
    return valuesOf(example, *feature, readings).map([&](Array values) { fed_.value = std::move(values); });
  }

  template <class ValuesAt>
  Status stack(std::size_t count, ValuesAt valuesAt) {
    if (count == 0) return fail("it has no steps");
    Array all;
    for (std::size_t i = 0; i < count; ++i) {
      fed_.steps.clear();
      const Result<Array> part = valuesAt(i);
      if (!part) return fail(part);
      if (i == 0) all = {part->dtype, part->shape};
      if (part->dtype != all.dtype || part->shape != all.shape) return fail("its steps differ in type or size");
      if (all.size() > kMaxFedValues) return fail("it has over {} values", grouped(kMaxFedValues));
      all.data += part->data;
      all.strings.insert(all.strings.end(), part->strings.begin(), part->strings.end());
    }
    all.shape.insert(all.shape.begin(), static_cast<std::int64_t>(count));
    fed_.value = std::move(all);
    geometry_.reset();
    step("stack {}", counted(count, "step"));
    return {};
  }

  Result<Array> valuesOf(const Example& example, const Feature& feature, const Readings& readings) {
    const bool strings = feature.type == FeatureType::Binary;
    if (!strings && dtype_ == DType::String) return fail("it holds numbers, not strings");
    if (!strings || dtype_ == DType::String) {
      Array values = feature.toArray();
      if (values.size() == 1) values.shape.clear();
      return values;
    }
    if (feature.count != 1) return fail("it has {}, not one to decode", counted(feature.count, "string"));
    const Bytes bytes = feature.stringAt(0);
    const Reading reading = readings.read(example, feature);
    const std::uint64_t count = wantedCount();
    const bool decodes = reading.dtype && reading.problem.empty();
    const bool decodesToFit = decodes && elementCount(reading.shape) == count;
    if (dtype_ == DType::UInt8 && wanted_ && wanted_->size() == 1 && !decodesToFit && isText(bytes))
      return textOf(bytes);

    const bool headless = reading.kind == Kind::Raw || reading.kind == Kind::Unknown || reading.kind == Kind::Text ||
                          reading.kind == Kind::Protobuf;
    const bool guessed = headless && (reading.certainty == Certainty::Guessed || !reading.dtype);
    // The size that the model declares overrides a guessed dtype.
    for (const DType dtype : {dtype_, DType::UInt8}) {
      if (!guessed || decodesToFit || count == 0 || bytes.size() != count * dtypeSize(dtype)) continue;
      step("read {} as {}", counted(bytes.size(), "byte"), dtypeName(dtype));
      fed_.bytePixels = dtype == DType::UInt8 && count > 1;
      return Array{dtype, {static_cast<std::int64_t>(count)}, std::string(bytes)};
    }
    if (!reading.problem.empty()) return fail("{}", reading.problem);
    if (!decodes)
      return fail("it is {} of {}, not numbers", counted(bytes.size(), "byte"),
                  reading.kind == Kind::Text ? "text" : "no known type");
    auto decoded = decode(feature, 0, reading);
    if (!decoded) return fail(decoded);
    if (!decoded->complaint.empty()) return fail("it does not decode: {}", decoded->complaint);
    step("decode {}", reading.summary());
    fed_.picture = reading.display == Display::Picture;
    fed_.bytePixels = decoded->array.dtype == DType::UInt8 && (fed_.picture || guessed) && decoded->array.size() > 1;
    shapeStated_ = !guessed;
    if (fed_.picture && (!guessed || bytes.size() == binding_.usualSize)) geometry_ = decoded->geometry();
    return std::move(decoded->array);
  }

  Array textOf(Bytes text) {
    Array bytes{.dtype = DType::UInt8, .data = std::string(text)};
    step("take the text's bytes");
    if (const std::uint64_t count = wantedCount(); count != 0) {
      step("cut or pad with zeros to {}", count);
      fed_.cut = text.size() > count;
      bytes.data.resize(count);
    }
    bytes.shape = {std::ssize(bytes.data)};
    return bytes;
  }

  Status resize() {
    if (!geometry_ || geometry_->frames != 1 || !wanted_ || wanted_->size() < 2 || wanted_->size() > 3) return {};
    const Geometry& from = *geometry_;
    Shape shape = *wanted_;
    if (agreesWith(fed_.value.shape, shape) || withoutOnes(fed_.value.shape) == withoutOnes(shape)) return {};
    if (!shapeStated_ && fed_.value.size() == wantedCount()) return {};
    const bool planar = shape.size() == 3 && shape.back() > 4 && shape.front() > 0 && shape.front() <= 4;
    const std::array own = planar ? std::array{from.channels, from.height, from.width}
                                  : std::array{from.height, from.width, from.channels};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] < 0) shape[axis] = static_cast<std::int64_t>(own.at(axis));
    }
    const auto to = geometryOf(shape, {planar ? Axes::ChannelsFirst : Axes::ChannelsLast});
    if (!to || elementCount(shape).value_or(UINT64_MAX) > kMaxFedValues) return {};
    auto made = resamplePicture(fed_.value, from, *to, !isFloating(dtype_));
    if (!made) return fail(made);
    fed_.resized = from.height != to->height || from.width != to->width;
    if (fed_.resized) step("resize to {}×{}, bilinear", to->height, to->width);
    if (from.channels != to->channels) step("turn {} into {}", counted(from.channels, "channel"), to->channels);
    if (from.planar != to->planar) step("put the channels {}", to->planar ? "first" : "last");
    fed_.value = std::move(*made);
    fed_.value.shape = shape;
    return {};
  }

  Status reshape() {
    if (!wanted_) return {};
    Shape& shape = fed_.value.shape;
    const auto fitted = fittedShape(shape, *wanted_);
    if (!fitted) {
      return fail("it has {}{}, and the input takes {}", counted(fed_.value.size(), "value"),
                  shape.size() > 1 ? fmt::format(" ({})", shapeText(shape)) : "",
                  wanted_->empty() ? "one" : shapeText(*wanted_));
    }
    if (*fitted != shape && fed_.value.size() > 1) step("reshape to {}", shapeText(*fitted));
    shape = *fitted;
    return {};
  }

  const Binding& binding_;
  DType dtype_;
  /// For one record.
  std::optional<Shape> wanted_;
  Fed fed_;
  /// Set if the value may be resized.
  std::optional<Geometry> geometry_;
  bool shapeStated_ = false;
};

/// An absent feature is an empty row, as for a VarLenFeature.
Result<Fed> sparsePartOf(const Binding& binding, DType dtype, const Example& example) {
  const Feature* feature = example.find(binding.from);
  const std::int64_t count = feature == nullptr ? 0 : feature->count;
  Fed fed{{dtype, {0}}};
  if (binding.input.part == Port::Part::SparseValues) {
    if (count == 0) return fed;
    return castArray(feature->toArray(), dtype).map([](Array values) { return Fed{std::move(values)}; });
  }
  if (binding.input.part == Port::Part::SparseShape) {
    fed.value.shape = {2};
    appendRaw(fed.value.data, std::array<std::int64_t, 2>{1, count});
    return fed;
  }
  fed.value.shape = {count, 2};
  for (std::int64_t i = 0; i < count; ++i) appendRaw(fed.value.data, std::array<std::int64_t, 2>{0, i});
  return fed;
}

Result<Fed> constantOf(const Binding& binding, DType dtype) {
  auto value = arrayFromJson(binding.from, dtype);
  if (!value) return fail(value);
  const auto& wanted = binding.input.shape;
  if (wanted && value->shape.size() + 1 == wanted->size()) value->shape.insert(value->shape.begin(), 1);
  if (wanted && !agreesWith(value->shape, *wanted))
    return fail("the value is {}, and the input takes {}", shapeText(value->shape), shapeText(*wanted));
  return Fed{std::move(*value)};
}

}  // namespace

std::optional<std::string> Binding::suggestedConstant() const {
  return source == Source::Unbound ? usualConstant(input) : std::nullopt;
}

std::size_t Binding::copies() const {
  if (source != Source::Feature || !hasRows || !input.shape || input.shape->empty()) return 1;
  return std::max<std::int64_t>(input.shape->front(), 1);
}

Result<Fed> feedOf(const Binding& binding, const Example& example, const Readings& readings) {
  using enum Binding::Source;
  if (binding.source == Record)
    return Fed{{.dtype = DType::String, .shape = {1}, .strings = {std::string(example.payload())}}};
  if (binding.source == Unbound || binding.source == Default) return fail("nothing is fed to it");
  const auto& dtype = binding.input.dtype;
  if (!dtype) return fail("the input is of a type that cannot be fed");
  if (binding.source == Constant) return constantOf(binding, *dtype);
  if (example.kind() == PayloadKind::Other) return fail("the record is no Example");
  if (binding.input.part != Port::Part::Whole) return sparsePartOf(binding, *dtype, example);
  return FeatureFeeder(binding, *dtype).feed(example, readings);
}

}  // namespace rs
