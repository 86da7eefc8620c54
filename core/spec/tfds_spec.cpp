// A TensorFlow Datasets features.json as the spec that TFDS parses with.
#include <algorithm>

#include "core/base/text.h"
#include "core/media/tfds.h"
#include "core/spec/spec_reader.h"

namespace rs {
namespace {

void addTfdsFeature(const std::string& key, FeatureType type, const Shape& item, const FeatureHint& hint,
                    ParseSpec& spec) {
  using Form = FeatureSpec::Form;
  Shape shape = hint.sequences;
  shape.insert(shape.end(), item.begin(), item.end());
  if (hint.sequences.size() > 1) {
    spec.features.push_back({key + "/ragged_flat_values", type, Form::Rows, elementCount(item) ? item : Shape()});
    for (std::size_t level = 0; level + 1 < hint.sequences.size(); ++level)
      spec.features.push_back({fmt::format("{}/ragged_row_lengths_{}", key, level), FeatureType::Int64, Form::Rows});
  } else if (elementCount(shape)) {
    spec.features.push_back({key, type, Form::Fixed, shape, !hint.optional});
  } else {
    shape.erase(shape.begin());
    spec.features.push_back({key, type, Form::Rows, elementCount(shape) ? shape : Shape()});
  }
}

}  // namespace

Result<ParseSpec> specOfTfds(std::string_view json) {
  const auto hints = parseFeatureHints(json);
  if (!hints) return fail(hints);
  ParseSpec spec{ParseSpec::Op::Example};
  for (const auto& [key, hint] : *hints) {
    if (!hint.strangeDType.empty()) return fail("{} has the unknown dtype {}", ticked(key), ticked(hint.strangeDType));
    const bool tensor = hint.role == FeatureHint::Role::Tensor;
    if (tensor && hint.inBytes && std::ranges::count(hint.shape, kUnknownSize) > 1) {
      addTfdsFeature(key + "/shape", FeatureType::Int64, {std::ssize(hint.shape)}, hint, spec);
      addTfdsFeature(key + "/value", FeatureType::Binary, {}, hint, spec);
    } else if (hint.inBytes) {
      addTfdsFeature(key, FeatureType::Binary, {}, hint, spec);
    } else if (hint.role == FeatureHint::Role::Audio) {
      const bool real = hint.dtype && isFloating(*hint.dtype);
      addTfdsFeature(key, real ? FeatureType::Float : FeatureType::Int64,
                     hint.shape.empty() ? Shape{kUnknownSize} : hint.shape, hint, spec);
    } else {
      const FeatureType number = hint.dtype && isFloating(*hint.dtype) ? FeatureType::Float : FeatureType::Int64;
      addTfdsFeature(key, hint.dtype ? number : FeatureType::Binary, hint.shape, hint, spec);
    }
  }
  return spec;
}

}  // namespace rs
