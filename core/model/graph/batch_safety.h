// Whether a graph gives each record of a batch what it would give that record alone. Stateless.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/graph/port.h"

namespace rs {

class Graph;

struct BatchInput {
  /// `Records` are serialized, and `Rows` are tensors of one shape. Both are stacked along the first axis.
  enum class Kind : std::uint8_t { Records, Rows, Constant };

  Port port;
  Kind kind = Kind::Rows;
  /// Of a constant.
  Array value;
};

struct BatchSafety {
  /// The first op that is not known to keep records apart. Empty if there is none, and so batches are safe.
  std::string obstacle;
  /// They are safe only among records in which each of these features has the same length.
  std::vector<std::string> equalLengths;

  bool operator==(const BatchSafety&) const = default;
};

/// Follows the batch's axis through each op that `outputs` need. Whatever it does not understand is an obstacle.
BatchSafety batchSafetyOf(const Graph& graph, std::span<const BatchInput> inputs, std::span<const Port> outputs);

}  // namespace rs
