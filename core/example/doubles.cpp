#include "core/example/doubles.h"

#include <cstring>

#include "core/proto/tensor.pb.h"

namespace rs {
namespace {

constexpr int kDoublesVersion = 113;

}  // namespace

std::string packDoubles(std::span<const double> values) {
  tf::Tensor tensor;
  tensor.set_dtype(tf::DT_DOUBLE);
  tf::TensorShape& shape = *tensor.mutable_tensor_shape();
  if (values.size() != 1) shape.add_dim()->set_size(std::ssize(values));
  tensor.set_version_number(kDoublesVersion);
  tensor.set_tensor_content(values.data(), values.size_bytes());
  return tensor.SerializeAsString();
}

std::vector<double> doublesIn(Bytes value) {
  if (!value.starts_with("\x08\x02\x12")) return {};
  WireReader reader(value.substr(2));
  WireField field;
  if (!reader.next(field) || !reader.next(field) || field.number != 3 || field.value != kDoublesVersion ||
      !reader.next(field) || field.bytes.size() < sizeof(double))
    return {};
  std::vector<double> values(field.bytes.size() / sizeof(double));
  std::memcpy(values.data(), field.bytes.data(), values.size() * sizeof(double));
  return values;
}

}  // namespace rs
