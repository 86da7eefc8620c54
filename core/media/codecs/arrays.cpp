#include <algorithm>

#include "core/example/wire.h"
#include "core/media/codecs/codecs.h"

namespace rs {
namespace {

/// The TensorProto field that lists values of a dtype, and the bytes of each there: 0 for varints and strings.
struct ListedField {
  std::uint32_t number;
  std::size_t fixedSize;
};

ListedField listedFieldOf(DType dtype) {
  switch (dtype) {
    case DType::Float32: return {5, 4};
    case DType::Float64: return {6, 8};
    case DType::String: return {8, 0};
    case DType::Complex64: return {9, 4};
    case DType::Int64: return {10, 0};
    case DType::Bool: return {11, 0};
    case DType::Complex128: return {12, 8};
    case DType::Float16:
    case DType::BFloat16: return {13, 0};
    case DType::UInt32: return {16, 0};
    case DType::UInt64: return {17, 0};
    default: return {7, 0};
  }
}

/// As in TensorFlow, values past the shape are dropped, and too few are made up by repeating the last.
void readListedValues(Bytes tensor, std::size_t count, Array& array) {
  const ListedField listed = listedFieldOf(array.dtype);
  const std::size_t size = dtypeSize(array.dtype);
  WireField field;
  for (WireReader reader(tensor); reader.next(field);) {
    if (field.number != listed.number) continue;
    if (array.dtype == DType::String) {
      array.strings.emplace_back(field.bytes);
    } else if (listed.fixedSize != 0) {
      array.data += field.bytes;
    } else {
      const char* end = field.bytes.data() + field.bytes.size();
      std::uint64_t value = 0;
      for (const char* at = field.bytes.data(); readVarint(at, end, value);) {
        array.data.append(reinterpret_cast<const char*>(&value), size);
      }
    }
  }
  if (array.dtype == DType::String) return;
  const std::size_t given = array.data.size() / size;
  array.data.resize(given * size);
  array.data.resize(count * size);
  for (std::size_t i = given; given != 0 && i < count; ++i) {
    std::memcpy(&array.data[i * size], &array.data[(given - 1) * size], size);
  }
}

void swapByteOrder(Array& array) {
  const bool pairs = array.dtype == DType::Complex64 || array.dtype == DType::Complex128;
  const std::size_t size = dtypeSize(array.dtype) / (pairs ? 2 : 1);
  for (char* at = array.data.data(); at != array.data.data() + array.data.size(); at += size) {
    std::reverse(at, at + size);
  }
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

void widenSamples(Bytes packed, std::size_t count, Array& array) {
  array.data.reserve(count * 4);
  for (std::size_t i = 0; i < count; ++i) {
    const std::int32_t high = load<std::int8_t>(&packed[i * 3 + 2]);
    appendRaw(array.data, high * 65536 + load<std::uint16_t>(&packed[i * 3]));
  }
}

}  // namespace

Result<Array> decodeArray(Bytes bytes, const Header& header) {
  Array array{.dtype = header.dtype, .shape = {header.shape().begin(), header.shape().end()}};
  const std::size_t count = *elementCount(array.shape);
  if (header.content.data() == nullptr || header.dtype == DType::String) {
    readListedValues(bytes, count, array);
    if (array.size() != count) return fail("the tensor lists {} of its {} strings", array.size(), count);
  } else if (header.sampleBits == 24) {
    widenSamples(header.content, count, array);
  } else {
    array.data = header.content.substr(0, count * dtypeSize(array.dtype));
    if (header.bigEndian) swapByteOrder(array);
    if (header.columnMajor) makeRowMajor(array);
  }
  return array;
}

}  // namespace rs
