#include <algorithm>
#include <charconv>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

/// The text after `'name':` in an .npy header, which is a Python dict.
Bytes npyEntry(Bytes dict, std::string_view name) {
  const std::size_t colon = dict.find(':', dict.find(name));
  if (colon == Bytes::npos) return {};
  return dict.substr(std::min(dict.find_first_not_of(' ', colon + 1), dict.size()));
}

/// A code is a letter for the family, then the size in bytes.
std::optional<DType> npyDType(Bytes code) {
  using enum DType;
  constexpr std::array kCodes{"u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8", "b1", "c8", "c16"};
  constexpr std::array kDTypes{UInt8, UInt16,  UInt32,  UInt64,  Int8, Int16,     Int32,
                               Int64, Float16, Float32, Float64, Bool, Complex64, Complex128};
  const auto* found = std::ranges::find(kCodes, code);
  return found == kCodes.end() ? std::nullopt : std::optional(kDTypes.at(found - kCodes.begin()));
}

void swapByteOrder(Array& array) {
  const bool pairs = array.dtype == DType::Complex64 || array.dtype == DType::Complex128;
  const std::size_t size = dtypeSize(array.dtype) / (pairs ? 2 : 1);
  for (char* at = array.data.data(); at != array.data.data() + array.data.size(); at += size)
    std::reverse(at, at + size);
}

void makeRowMajor(Array& array) {
  const std::size_t size = dtypeSize(array.dtype);
  std::string ordered(array.data.size(), '\0');
  for (std::size_t from = 0; from < array.size(); ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const std::int64_t axis : array.shape) {
      to = to * axis + rest % axis;
      rest /= axis;
    }
    std::memcpy(&ordered[to * size], &array.data[from * size], size);
  }
  array.data = std::move(ordered);
}

class NpyCodec final : public Codec {
  [[nodiscard]] MediaFormat format() const override {
    return {
        .name = "npy", .title = "npy", .medium = Medium::Array, .magic = "\x93NUMPY", .tensorFlowOps = {"decode_raw"}};
  }

  void probe(Bytes bytes, Header& header) const override {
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
    header.hasShape = true;
    header.dtype = *dtype;
    header.bigEndian = code[1] == '>';
    header.columnMajor = npyEntry(dict, "fortran_order").starts_with("True");
    header.content = bytes.substr(start + length);
    checkContentSize(header);
  }

  [[nodiscard]] Result<Decoded> decode(Bytes /*bytes*/, const Header& header,
                                       const DecodeOptions& /*options*/) const override {
    Array array = emptyArray(header);
    array.data = header.content;
    if (header.bigEndian) swapByteOrder(array);
    if (header.columnMajor) makeRowMajor(array);
    return Decoded{.array = std::move(array), .layout = {.axes = usualAxes(header.shape())}};
  }
};

}  // namespace

const Codec& codecNpy() {
  static const NpyCodec codec;
  return codec;
}

}  // namespace rs
