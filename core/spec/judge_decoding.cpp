#include "core/base/text.h"
#include "core/media/verify.h"
#include "core/spec/judge.h"

namespace rs {
namespace {

template <class... Args>
DecodingVerdict undecodable(fmt::format_string<Args...> format, Args&&... args) {
  return {Fault::Undecodable, fmt::format(format, std::forward<Args>(args)...)};
}

std::string whatBytesAre(const Header& header, Bytes value) {
  if (value.empty()) return "it is an empty string";
  if (header.kind == Kind::Unknown) return "it has " + counted(value.size(), "byte");
  return fmt::format("it is {} of {}", counted(value.size(), "byte"),
                     header.kind == Kind::Tensor ? "a serialized tensor" : kindTitle(header.kind));
}

DecodingVerdict judgeReshape(const Decoding& decoding, std::uint64_t elements, Bytes value) {
  if (!decoding.shape) return {};
  Shape known = *decoding.shape;
  const bool open = std::erase(known, kUnknownSize) != 0;
  const std::uint64_t wanted = elementCount(known).value_or(0);
  if (wanted == elements || wanted == 0) return {};
  const bool divides = elements % wanted == 0;
  if (divides && open) return {};
  const std::string found =
      fmt::format("{}, which decode to {}", whatBytesAre(probe(value), value), counted(elements, "value"));
  if (divides && decoding.spillsIntoBatch)
    return {Fault::Spilled,
            fmt::format("{}: {} of {}", found, counted(elements / wanted, "row"), shapeText(*decoding.shape))};
  return undecodable("{}, and the shape {} takes {}{}", found, shapeText(*decoding.shape), open ? "a multiple of " : "",
                     grouped(wanted));
}

}  // namespace

DecodingVerdict judgeDecoding(const Decoding& decoding, Bytes value) {
  if (decoding.wrapping != Wrapping::None) return {};
  if (decoding.step == Decoding::Step::Raw) {
    const std::size_t unit = std::max<std::size_t>(1, dtypeSize(decoding.dtype));
    const std::size_t size = value.size() - std::min(value.size(), decoding.headerSize);
    if (size % unit == 0) return judgeReshape(decoding, size / unit, value);
    return undecodable("{}, not a multiple of {}, the size of {}", whatBytesAre(probe(value), value), unit,
                       dtypeName(decoding.dtype));
  }
  const Header header = probe(value);
  Shape shape(header.shape().begin(), header.shape().end());
  if (decoding.step == Decoding::Step::Tensor) {
    if (header.kind != Kind::Tensor) return undecodable("{}, and no serialized tensor", whatBytesAre(header, value));
    if (!header.fault.empty()) return undecodable("it is a damaged tensor: {}", header.fault);
    if (header.dtype != decoding.dtype)
      return undecodable("it is a {} tensor, not {}", dtypeName(header.dtype), dtypeName(decoding.dtype));
  } else if (decoding.step == Decoding::Step::Image) {
    if (!isEncodedPicture(header.kind) || header.kind == Kind::WebP)
      return undecodable("{}, and no JPEG, PNG, GIF or BMP", whatBytesAre(header, value));
    if (header.cmyk && decoding.channels == 1)
      return undecodable("it is a CMYK JPEG, which cannot be decoded to one channel");
    if (const PictureVerdict verdict = verify(value); verdict.outcome == PictureVerdict::Outcome::Broken)
      return undecodable("it does not decode: {}", printable(verdict.complaint));
    if (decoding.channels != 0 && !shape.empty()) shape.back() = decoding.channels;
  } else {
    return decoding.step != Decoding::Step::Wav || header.kind == Kind::Wav
               ? DecodingVerdict()
               : undecodable("{}, and no WAV", whatBytesAre(header, value));
  }
  return judgeReshape(decoding, elementCount(shape).value_or(0), value);
}

}  // namespace rs
