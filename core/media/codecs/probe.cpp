#include "core/media/codecs/probe.h"

#include <algorithm>
#include <charconv>

#include "core/example/wire.h"
#include "core/media/codecs/picture_headers.h"

namespace rs {
namespace {

struct KindNames {
  std::string_view name;
  std::string_view title;
};

constexpr std::array<KindNames, 13> kKindNames{{{"unknown", "bytes"},
                                                {"text", "text"},
                                                {"jpeg", "JPEG"},
                                                {"png", "PNG"},
                                                {"gif", "GIF"},
                                                {"bmp", "BMP"},
                                                {"webp", "WebP"},
                                                {"wav", "WAV"},
                                                {"tensor", "tensor"},
                                                {"npy", "npy"},
                                                {"raw", "raw"},
                                                {"protobuf", "protobuf"},
                                                {"list", "list"}}};

constexpr std::string_view kTooManyAxes = "it has more than 16 axes";
static_assert(kMaxRank == 16);

bool addAxis(Header& header, std::int64_t size) {
  if (header.rank == kMaxRank) {
    header.fault = kTooManyAxes;
    header.unsupported = true;
    return false;
  }
  header.sizes[header.rank++] = size;
  return true;
}

void checkContentSize(Header& header) {
  std::uint64_t size = dtypeSize(header.dtype);
  bool overflows = false;
  for (const std::int64_t each : header.shape()) overflows |= __builtin_mul_overflow(size, each, &size);
  if (overflows || size != header.content.size()) header.fault = "its content is not the size that its shape needs";
}

bool readTensorShape(Bytes message, Header& header) {
  WireReader axes(message);
  for (WireField axis; axes.next(axis);) {
    if (!axis.isSized(2)) return false;
    std::int64_t size = 0;
    WireReader parts(axis.bytes);
    for (WireField part; parts.next(part);) {
      if (part.number == 1 && part.type == WireType::Varint) {
        size = static_cast<std::int64_t>(part.value);
      } else if (!part.isSized(2)) {
        return false;
      }
    }
    if (!parts.finished()) return false;
    if (size < 0) header.fault = "its shape has a negative size";
    addAxis(header, size);
  }
  return axes.finished();
}

/// False if the bytes are not a TensorProto, whose writers all put the dtype first and the shape next.
bool probeTensor(Bytes bytes, Header& header) {
  constexpr std::uint32_t kLastField = 18;
  WireReader reader(bytes);
  WireField field;
  if (!bytes.starts_with('\x08') || !reader.next(field)) return false;
  const auto dtype = storedDType(field.value);
  if (!dtype || !reader.next(field) || !field.isSized(2) || !readTensorShape(field.bytes, header)) return false;
  header.dtype = *dtype;
  header.hasShape = header.fault.empty();
  bool hasValues = false;
  while (reader.next(field)) {
    if (field.number <= 2 || field.number > kLastField) return false;
    if (field.isSized(4) && !field.bytes.empty()) header.content = field.bytes;
    hasValues = true;
  }
  if (!reader.finished()) {
    header.fault = "it is cut off or has stray bytes at its end";
    header.unsupported = false;
    return header.rank > 0;
  }
  if (header.hasShape && header.content.data() != nullptr && dtype != DType::String) checkContentSize(header);
  return hasValues || header.rank > 0;
}

/// The text after `'name':` in an .npy header, which is a Python dict.
Bytes npyEntry(Bytes dict, std::string_view name) {
  const std::size_t colon = dict.find(':', dict.find(name));
  if (colon == Bytes::npos) return {};
  return dict.substr(std::min(dict.find_first_not_of(' ', colon + 1), dict.size()));
}

std::optional<DType> npyDType(Bytes code) {
  using enum DType;
  constexpr std::array<std::pair<std::string_view, DType>, 14> kCodes{{{"u1", UInt8},
                                                                       {"u2", UInt16},
                                                                       {"u4", UInt32},
                                                                       {"u8", UInt64},
                                                                       {"i1", Int8},
                                                                       {"i2", Int16},
                                                                       {"i4", Int32},
                                                                       {"i8", Int64},
                                                                       {"f2", Float16},
                                                                       {"f4", Float32},
                                                                       {"f8", Float64},
                                                                       {"b1", Bool},
                                                                       {"c8", Complex64},
                                                                       {"c16", Complex128}}};
  for (const auto& [name, dtype] : kCodes) {
    if (code == name) return dtype;
  }
  return std::nullopt;
}

void probeNpy(Bytes bytes, Header& header) {
  header.fault = "its header is cut off or damaged";
  if (bytes.size() < 12) return;
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const std::size_t length = start == 10 ? load<std::uint16_t>(&bytes[8]) : load<std::uint32_t>(&bytes[8]);
  if (start + length > bytes.size()) return;
  const Bytes dict = bytes.substr(start, length);
  const Bytes code = npyEntry(dict, "descr");
  Bytes sizes = npyEntry(dict, "shape");
  if (code.size() < 5 || !sizes.starts_with('(')) return;
  const auto dtype = npyDType(code.substr(2, code.find(code[0], 1) - 2));
  if (!dtype) {
    header.fault = "its elements are not plain numbers";
    header.unsupported = true;
    return;
  }
  sizes = sizes.substr(0, sizes.find(')'));
  for (std::size_t at = 0; (at = sizes.find_first_of("-0123456789", at)) != Bytes::npos;) {
    std::int64_t size = 0;
    const auto [end, error] = std::from_chars(sizes.data() + at, sizes.data() + sizes.size(), size);
    if (error != std::errc{} || size < 0 || !addAxis(header, size)) return;
    at = end - sizes.data();
  }
  header.fault = {};
  header.hasShape = true;
  header.dtype = *dtype;
  header.bigEndian = code[1] == '>';
  header.columnMajor = npyEntry(dict, "fortran_order").starts_with("True");
  header.content = bytes.substr(start + length);
  checkContentSize(header);
}

std::optional<DType> sampleDType(std::uint16_t encoding, std::uint16_t bits) {
  constexpr std::uint16_t kIntegers = 1;
  constexpr std::uint16_t kFloats = 3;
  if (encoding == kFloats && (bits == 32 || bits == 64)) return bits == 32 ? DType::Float32 : DType::Float64;
  if (encoding == kIntegers && (bits == 8 || bits == 16)) return bits == 8 ? DType::UInt8 : DType::Int16;
  if (encoding == kIntegers && (bits == 24 || bits == 32)) return DType::Int32;
  return std::nullopt;
}

void probeWav(Bytes bytes, Header& header) {
  constexpr std::uint16_t kExtensible = 0xFFFE;
  header.fault = "its header is cut off or damaged";
  Bytes format;
  std::size_t length = 0;
  for (std::size_t at = 12; at + 8 <= bytes.size() && header.content.data() == nullptr; at += 8 + length + length % 2) {
    length = load<std::uint32_t>(&bytes[at + 4]);
    if (bytes.substr(at, 4) == "fmt ") format = bytes.substr(at + 8, length);
    if (bytes.substr(at, 4) == "data") header.content = bytes.substr(at + 8, length);
  }
  if (format.size() < 16 || header.content.data() == nullptr) return;
  auto encoding = load<std::uint16_t>(format.data());
  if (encoding == kExtensible && format.size() >= 26) encoding = load<std::uint16_t>(&format[24]);
  const auto channels = load<std::uint16_t>(&format[2]);
  const auto bits = load<std::uint16_t>(&format[14]);
  const auto dtype = sampleDType(encoding, bits);
  header.sampleRate = load<std::uint32_t>(&format[4]);
  if (channels == 0 || header.sampleRate == 0) return;
  if (!dtype) {
    header.fault = "its samples are compressed, and only PCM is read";
    header.unsupported = true;
    return;
  }
  header.dtype = *dtype;
  header.sampleBits = bits;
  setShape(header, {static_cast<std::int64_t>(header.content.size() / (bits / 8) / channels), channels});
  header.fault = header.content.size() < length ? "it has fewer samples than its header states" : "";
}

Kind sniffMagic(Bytes bytes) {
  if (bytes.starts_with("\x93NUMPY")) return Kind::Npy;
  if (bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WAVE") return Kind::Wav;
  return sniffPicture(bytes);
}

}  // namespace

std::string_view kindName(Kind kind) {
  return kKindNames[static_cast<std::size_t>(kind)].name;
}

std::string_view kindTitle(Kind kind) {
  return kKindNames[static_cast<std::size_t>(kind)].title;
}

bool isEncodedPicture(Kind kind) {
  return kind >= Kind::Jpeg && kind <= Kind::WebP;
}

std::optional<DType> storedDType(std::uint64_t number) {
  switch (number) {
    case 11: return DType::Int8;
    case 12: return DType::UInt8;
    case 13: return DType::Int32;
    case 15: return DType::Int16;
    case 16: return DType::UInt16;
    default: return dtypeNumbered(static_cast<std::int64_t>(number));
  }
}

Kind sniff(Bytes bytes) {
  return bytes.starts_with('\x08') ? probe(bytes).kind : sniffMagic(bytes);
}

Header probe(Bytes bytes) {
  Header header{.kind = sniffMagic(bytes)};
  if (header.kind == Kind::Npy) {
    probeNpy(bytes, header);
  } else if (header.kind == Kind::Wav) {
    probeWav(bytes, header);
  } else if (header.kind != Kind::Unknown) {
    probePicture(bytes, header);
  } else if (probeTensor(bytes, header)) {
    header.kind = Kind::Tensor;
  } else {
    return {};
  }
  return header;
}

}  // namespace rs
