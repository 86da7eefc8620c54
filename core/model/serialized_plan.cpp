#include "core/model/serialized_plan.h"

#include "core/base/text.h"

namespace rs {
namespace {

/// `shape` is all ones, but for a leading size that may be unknown.
CallPlan::Form serializedForm(const std::string& tensor, const Shape& shape) {
  const auto feeds = [tensor, rank = shape.size()](const Batch& batch, std::span<const std::size_t> positions) {
    std::vector<protocol::Feed> fed{{tensor, {.dtype = DType::String, .shape = Shape(rank, 1)}}};
    Array& records = fed.front().value;
    if (rank > 0) records.shape.front() = std::ssize(positions);
    for (const std::size_t position : positions) records.strings.push_back(batch.payloads[position]);
    return fed;
  };
  return {.hasRows = !shape.empty(), .batches = !shape.empty() && shape.front() == kUnknownSize, .feeds = feeds};
}

}  // namespace

Result<CallPlan> planSerializedCalls(const Signature& signature) {
  if (const Status fits = signature.takesRecords(); !fits) return fail(fits);
  if (signature.outputs.empty()) return fail("signature {} has no outputs", ticked(signature.name));
  for (const Port& output : signature.outputs) {
    if (!output.dtype) return fail("output {} is of a type that cannot be shown", ticked(output.name));
  }
  const Port& input = signature.inputs.front();
  CallPlan plan{.forms = {serializedForm(input.tensor, input.shape.value_or(Shape{kUnknownSize}))},
                .outputs = signature.outputs};
  // An input of unknown rank may feed ParseExample, which needs a vector, or ParseSingleExample, which needs a scalar.
  if (!input.shape) plan.forms.push_back(serializedForm(input.tensor, {}));
  return plan;
}

}  // namespace rs
