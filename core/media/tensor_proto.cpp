#include "core/media/tensor_proto.h"

#include <cstring>
#include <utility>

#include "core/example/wire.h"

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
      for (const char* at = field.bytes.data(); readVarint(at, end, value);)
        array.data.append(reinterpret_cast<const char*>(&value), size);
    }
  }
  if (array.dtype == DType::String) return;
  const std::size_t given = array.data.size() / size;
  array.data.resize(given * size);
  array.data.resize(count * size);
  for (std::size_t i = given; given != 0 && i < count; ++i)
    std::memcpy(&array.data[i * size], &array.data[(given - 1) * size], size);
}

/// As `Dataset.save` writes them: all the lengths, and then all the bytes.
bool readPackedStrings(Bytes content, std::size_t count, Array& array) {
  const char* at = content.data();
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t size = 0; sizes.size() < count && readVarint(at, content.end(), size);) sizes.push_back(size);
  for (const std::uint64_t size : sizes) {
    if (std::cmp_greater(size, content.end() - at)) return false;
    array.strings.emplace_back(at, size);
    at += size;
  }
  return sizes.size() == count && at == content.end();
}

}  // namespace

bool readTensorValues(Bytes tensor, Array& array) {
  const std::size_t count = *elementCount(array.shape);
  Bytes content;
  WireField field;
  for (WireReader reader(tensor); reader.next(field);) {
    if (field.isSized(4) && !field.bytes.empty()) content = field.bytes;
  }
  if (!content.empty() && array.dtype == DType::String) return readPackedStrings(content, count, array);
  if (content.empty()) {
    readListedValues(tensor, count, array);
    return array.size() == count;
  }
  if (content.size() != count * dtypeSize(array.dtype)) return false;
  array.data = content;
  return true;
}

}  // namespace rs
