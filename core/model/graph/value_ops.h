// A node of a graph as the op that a spec judges. Stateless.
#pragma once

#include "core/model/graph/graph.h"
#include "core/spec/value_op.h"

namespace rs {

/// Each gives nothing for another op, and for one whose settings are computed.
std::optional<ValueOp> decoderOf(const Graph& graph, const Node& node);
/// Any op that changes only the shape, except Reshape.
std::optional<ValueOp> shapeOpOf(const Graph& graph, const Node& node);

/// What is known of the shape that a decoder gives, before any record is seen. Nothing if not even the rank is.
std::optional<Shape> decodedShape(const ValueOp& op, Shape strings);

}  // namespace rs
