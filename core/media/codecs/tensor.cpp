#include "core/example/wire.h"
#include "core/media/codecs/codec.h"
#include "core/media/tensor_proto.h"

namespace rs {
namespace {

/// The dtype of a TensorFlow DataType number; a quantized type is the integer that stores it.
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
  if (!reader.next(field)) return false;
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

class TensorCodec final : public Codec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "tensor",
            .title = "tensor",
            .medium = Medium::Array,
            .magic = "\x08",
            .weakMagic = true,
            .tensorFlowOps = {"parse_tensor"}};
  }

  void probe(Bytes bytes, Header& header) const override {
    if (!probeTensor(bytes, header)) header = {};
  }

  [[nodiscard]] Result<Decoded> decode(Bytes bytes, const Header& header,
                                       const DecodeOptions& /*options*/) const override {
    Array array = emptyArray(header);
    if (!readTensorValues(bytes, array))
      return fail("the tensor lists {} of its {} strings", array.size(), *elementCount(array.shape));
    return Decoded{.array = std::move(array), .layout = {.axes = usualAxes(header.shape())}};
  }
};

}  // namespace

const Codec& codecTensor() {
  static const TensorCodec codec;
  return codec;
}

}  // namespace rs
