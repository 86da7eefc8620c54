// What kinds of op do to a tensor, and the constants that they are given. Stateless.
#pragma once

#include "core/model/graph/graph.h"

namespace rs {

/// Returns its first input unchanged.
bool isIdentity(const Node& node);
/// Maps each element of this input by itself, so that any shape passes and stays.
bool keepsShapeOf(const Graph& graph, const Node& node, std::size_t input);
bool isComparison(const Node& node);
/// The common elementwise ops of two inputs, and those of one whose other inputs are settings.
bool isBroadcasting(const Node& node);
bool isUnaryElementwise(const Node& node);
bool isLookup(const Node& node);
bool isReduction(const Node& node);
bool isResize(const Node& node);

/// The values of an int constant.
std::optional<Shape> intsAt(const Graph& graph, const Edge& tensor);
/// The target of a Reshape or a SparseToDense, with unknown sizes where they are computed. Nothing if the rank is too.
std::optional<Shape> reshapeTarget(const Graph& graph, const Node& reshape);

}  // namespace rs
