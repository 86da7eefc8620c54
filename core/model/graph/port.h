// A tensor that a model takes or gives. A plain value, usable on any thread.
#pragma once

#include <optional>
#include <string>

#include "core/base/array.h"

namespace rs {

/// An input or output. A sparse or ragged one appears as its dense parts: "ids/indices", "ids/values" and so on.
struct Port {
  enum class Part : std::uint8_t { Whole, SparseIndices, SparseValues, SparseShape };

  std::string name;
  /// As the graph knows it: "StatefulPartitionedCall:0".
  std::string tensor;
  /// Nothing for a type that an Array cannot hold, such as a variant, or that the graph does not state.
  std::optional<DType> dtype;
  /// Nothing for an unknown rank.
  std::optional<Shape> shape;
  Part part = Part::Whole;
  /// Whether the graph has a value to use if none is fed.
  bool hasDefault = false;

  bool operator==(const Port&) const = default;
};

/// A node's first output may be named without its ":0".
inline std::string withoutOutputZero(const std::string& tensor) {
  return tensor.ends_with(":0") ? tensor.substr(0, tensor.size() - 2) : tensor;
}

}  // namespace rs
