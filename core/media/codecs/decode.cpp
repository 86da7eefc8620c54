#include "core/media/codecs/decode.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "core/media/codecs/codec.h"

namespace rs {
namespace {

/// The first frame, made smaller by a whole factor. Bytes are averaged; other values are picked, so they stay true.
Array shrunk(Bytes data, DType dtype, const Geometry& from, std::size_t targetSize) {
  const std::size_t step = std::max<std::size_t>(1, std::max(from.height, from.width) / targetSize);
  const std::size_t height = (from.height + step - 1) / step;
  const std::size_t width = (from.width + step - 1) / step;
  const std::size_t size = dtypeSize(dtype);
  Array array{.dtype = dtype,
              .shape = {static_cast<std::int64_t>(height), static_cast<std::int64_t>(width),
                        static_cast<std::int64_t>(from.channels)}};
  if (step == 1 && !from.planar) {
    array.data = data.substr(0, height * width * from.channels * size);
    return array;
  }
  array.data.resize(height * width * from.channels * size);
  const auto average = [&](std::size_t top, std::size_t left, std::size_t channel) {
    const std::size_t stride = (step + 3) / 4;  // Sixteen points of a block are enough.
    unsigned sum = 0;
    unsigned count = 0;
    for (std::size_t y = top; y < std::min(top + step, from.height); y += stride) {
      for (std::size_t x = left; x < std::min(left + step, from.width); x += stride, ++count)
        sum += unsignedData(data)[from.indexOf(0, y, x, channel)];
    }
    return static_cast<char>((sum + count / 2) / count);
  };
  char* out = array.data.data();
  for (std::size_t y = 0; y < from.height; y += step) {
    for (std::size_t x = 0; x < from.width; x += step) {
      for (std::size_t channel = 0; channel < from.channels; ++channel, out += size) {
        if (dtype == DType::UInt8) {
          *out = average(y, x, channel);
        } else {
          std::memcpy(out, &data[from.indexOf(0, y, x, channel) * size], size);
        }
      }
    }
  }
  return array;
}

Decoded scaled(Decoded decoded, const DecodeOptions& options) {
  const auto geometry = decoded.geometry();
  if (options.targetSize == 0 || !geometry || decoded.sampleRate != 0 || decoded.array.dtype == DType::String)
    return decoded;
  decoded.array = shrunk(decoded.array.data, decoded.array.dtype, *geometry, options.targetSize);
  decoded.layout.axes = Axes::ChannelsLast;
  return decoded;
}

template <class Element>
Result<Array> castTo(const Array& list, DType dtype) {
  Array array{.dtype = dtype};
  array.data.reserve(list.size() * sizeof(Element));
  for (std::size_t i = 0; i < list.size(); ++i) {
    const double value = list.number(i);
    using Limits = std::numeric_limits<Element>;
    if (Limits::is_integer &&
        (value != std::floor(value) || value < Limits::lowest() || value >= std::ldexp(1, Limits::digits))) {
      return fail("value {} of the list is {}, which is no {}", i, list.text(i), dtypeName(dtype));
    }
    appendRaw(array.data, static_cast<Element>(value));
  }
  return array;
}

Result<Array> listAs(const Feature& feature, DType dtype) {
  Array list = feature.toArray();
  if (list.dtype == dtype) return list;
  switch (dtype) {
    case DType::Bool: return castTo<bool>(list, dtype);
    case DType::UInt8: return castTo<std::uint8_t>(list, dtype);
    case DType::Int8: return castTo<std::int8_t>(list, dtype);
    case DType::UInt16: return castTo<std::uint16_t>(list, dtype);
    case DType::Int16: return castTo<std::int16_t>(list, dtype);
    case DType::UInt32: return castTo<std::uint32_t>(list, dtype);
    case DType::Int32: return castTo<std::int32_t>(list, dtype);
    case DType::Int64: return castTo<std::int64_t>(list, dtype);
    case DType::Float32: return castTo<float>(list, dtype);
    case DType::Float64: return castTo<double>(list, dtype);
    default: return fail("a list of {} cannot be read as {}", dtypeName(list.dtype), dtypeName(dtype));
  }
}

/// Before any scaling that the decoder does not do itself.
Result<Decoded> decodeStated(Bytes bytes, const DecodeOptions& options) {
  const Header header = probe(bytes);
  if (header.kind == Kind::Unknown) return fail("the bytes are no picture, sound or array that states its own format");
  const std::string_view title = kindTitle(header.kind);
  if (header.hasShape) {
    if (const Status within = checkLimits(header.kind, header.dtype, header.shape(), bytes.size()); !within)
      return fail(within);
  }
  if (!header.hasShape || (!header.fault.empty() && !isEncodedSound(header.kind)))
    return fail("the {} does not decode: {}", title, header.fault);
  return codecOf(header.kind).decode(bytes, header, options);
}

Result<Decoded> decodeRaw(Bytes bytes, const Reading& reading, const DecodeOptions& options) {
  if (*elementCount(reading.shape) * dtypeSize(*reading.dtype) != bytes.size())
    return fail("{} are not {}", counted(bytes.size(), "byte"), reading.summary());
  std::string swapped;
  if (reading.layout.bigEndian) {
    const bool isComplex = reading.dtype == DType::Complex64 || reading.dtype == DType::Complex128;
    const auto size = static_cast<std::ptrdiff_t>(dtypeSize(*reading.dtype) / (isComplex ? 2 : 1));
    bytes = swapped = bytes;
    for (auto number = swapped.begin(); number != swapped.end(); number += size) std::reverse(number, number + size);
  }
  if (const auto geometry = reading.geometry(); geometry && options.targetSize != 0) {
    return Decoded{.array = shrunk(bytes, *reading.dtype, *geometry, options.targetSize),
                   .layout = {.bgr = reading.layout.bgr}};
  }
  return Decoded{.array = {.dtype = *reading.dtype, .shape = reading.shape, .data = std::string(bytes)},
                 .layout = reading.layout};
}

Result<Decoded> reshaped(Decoded decoded, const Reading& reading, const DecodeOptions& options) {
  if (elementCount(reading.shape) != decoded.array.size())
    return fail("{} are not {}", counted(decoded.array.size(), "value"), reading.summary());
  decoded.array.shape = reading.shape;
  decoded.layout = reading.layout;
  return scaled(std::move(decoded), options);
}

}  // namespace

Status checkLimits(Kind kind, DType dtype, std::span<const std::int64_t> shape, std::size_t storedSize) {
  const auto title = [&] {
    return fmt::format("a {} of {}", kindTitle(kind), shapeText({shape.begin(), shape.end()}));
  };
  double elements = 1;
  for (const std::int64_t size : shape) elements *= static_cast<double>(size);
  if (isEncodedPicture(kind)) {
    const double pixels = elements / static_cast<double>(shape.back());
    if (pixels > kMaxPixels) return fail("{} is past the limit of {} pixels", title(), grouped(kMaxPixels));
    // Few formats pack more pixels in a byte. Small pictures are still tried, for the part that decodes.
    constexpr double kMaxPixelsInByte = 10'000;
    if (!mediaFormat(kind).unboundedRatio && pixels * 8 > kMaxPixels &&
        pixels > kMaxPixelsInByte * static_cast<double>(storedSize)) {
      return fail("{} cannot fit in {}", title(), counted(storedSize, "byte"));
    }
  } else if (elements > kMaxElements || !elementCount({shape.begin(), shape.end()})) {
    return fail("an array of {} is past the limit of {} elements", shapeText({shape.begin(), shape.end()}),
                grouped(kMaxElements));
  }
  if (elements * static_cast<double>(dtypeSize(dtype)) > kMaxDecodedBytes) {
    return fail("{} {} is past the limit of {} bytes", dtypeName(dtype), shapeText({shape.begin(), shape.end()}),
                grouped(kMaxDecodedBytes));
  }
  return {};
}

Result<Decoded> decode(Bytes bytes, DecodeOptions options) {
  auto decoded = decodeStated(bytes, options);
  return decoded ? scaled(std::move(*decoded), options) : decoded;
}

Result<Decoded> decode(const Feature& feature, std::size_t index, const Reading& reading, DecodeOptions options) {
  if (!reading.dtype) {
    if (!reading.problem.empty()) return fail("{}", reading.problem);
    return fail("the value is read as {}, not as numbers", reading.summary());
  }
  if (reading.kind == Kind::List || reading.kind == Kind::Raw) {
    if (const Status within = checkLimits(reading.kind, *reading.dtype, reading.shape, 0); !within) return fail(within);
  }
  if (reading.kind == Kind::List) {
    auto array = listAs(feature, *reading.dtype);
    if (!array) return fail(array);
    return reshaped({.array = std::move(*array)}, reading, options);
  }
  std::string buffer;
  const auto bytes = unwrap(feature.stringAt(index), reading.wrapping, buffer);
  if (!bytes) return fail(bytes);
  if (reading.kind == Kind::Raw) return decodeRaw(*bytes, reading, options);

  const bool asStated = isEncodedPicture(reading.kind) && reading.layout.axes == Axes::ChannelsLast &&
                        std::ranges::equal(probe(*bytes).shape(), reading.shape);
  auto decoded = asStated ? decode(*bytes, options) : decodeStated(*bytes, {});
  if (!decoded) return decoded;
  // TFDS keeps a float32 picture as the four bytes of each pixel.
  if (reading.kind == Kind::Png && reading.dtype == DType::Float32) decoded->array.dtype = DType::Float32;
  if (!asStated) return reshaped(std::move(*decoded), reading, options);
  decoded->layout = reading.layout;
  return decoded;
}

std::string orientationNote(std::uint8_t orientation) {
  constexpr std::array<std::string_view, 7> kTurns{
      "mirror it left to right",  "turn it 180°",
      "mirror it top to bottom",  "mirror it and turn it 90° anticlockwise",
      "turn it 90° clockwise",    "mirror it and turn it 90° clockwise",
      "turn it 90° anticlockwise"};
  if (orientation < 2 || orientation > 8) return {};
  return fmt::format("EXIF asks to {}; TensorFlow does not", kTurns[orientation - 2]);
}

}  // namespace rs
