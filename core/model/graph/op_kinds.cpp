#include "core/model/graph/op_kinds.h"

#include <algorithm>

namespace rs {

bool isIdentity(const Node& node) {
  return node.is({"Identity", "Enter", "Exit", "StopGradient", "PlaceholderWithDefault", "Snapshot"});
}

bool isComparison(const Node& node) {
  return node.is({"Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual"});
}

bool isBroadcasting(const Node& node) {
  return isComparison(node) ||
         node.is({"Add", "AddV2", "Sub", "Mul", "RealDiv", "Div", "DivNoNan", "FloorDiv", "FloorMod", "Pow", "Maximum",
                  "Minimum", "SquaredDifference", "LogicalAnd", "LogicalOr"});
}

bool isUnaryElementwise(const Node& node) {
  // clang-format off
  return node.is({"Cast", "Abs", "Neg", "Exp", "Log", "Log1p", "Sqrt", "Rsqrt", "Square", "Floor", "Ceil", "Round",
                  "Sign", "Relu", "Relu6", "Sigmoid", "Tanh", "IsNan", "IsFinite", "LogicalNot", "ZerosLike",
                  "OnesLike", "ClipByValue", "Bucketize", "CheckNumerics", "AsString", "StringToNumber", "StringLength",
                  "StringLower", "StringUpper", "StringStrip", "StaticRegexReplace", "StaticRegexFullMatch"});
  // clang-format on
}

bool keepsShapeOf(const Graph& graph, const Node& node, std::size_t input) {
  if (isBroadcasting(node)) {
    const auto other = graph.constantAt(node.input(input == 0 ? 1 : 0));
    return other && other->shape.empty();
  }
  if (isLookup(node)) return input == 1;
  return input == 0 && (isIdentity(node) || node.op.starts_with("StringToHashBucket") || isUnaryElementwise(node) ||
                        node.is({"Softmax", "ReverseV2"}));
}

bool isLookup(const Node& node) {
  return node.is({"LookupTableFind", "LookupTableFindV2"});
}

bool isReduction(const Node& node) {
  return node.is({"Sum", "Mean", "Max", "Min", "Prod", "All", "Any"});
}

bool isResize(const Node& node) {
  return node.is({"ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor", "ResizeArea", "ScaleAndTranslate"});
}

std::optional<Shape> intsAt(const Graph& graph, const Edge& tensor) {
  const auto values = graph.constantAt(tensor);
  if (!values || (values->dtype != DType::Int32 && values->dtype != DType::Int64)) return std::nullopt;
  Shape ints;
  for (std::size_t at = 0; at < values->size(); ++at)
    ints.push_back(static_cast<std::int64_t>(std::clamp(values->number(at), -1e15, 1e15)));
  return ints;
}

std::optional<Shape> reshapeTarget(const Graph& graph, const Node& reshape) {
  auto shape = intsAt(graph, reshape.input(1));
  if (const Node& pack = graph[reshape.input(1).node]; !shape && pack.op == "Pack") {
    shape.emplace();
    for (const Edge& part : pack.inputs) {
      const auto size = intsAt(graph, part);
      if (part.index != Edge::kControl) shape->push_back(size && size->size() == 1 ? size->front() : kUnknownSize);
    }
  }
  if (!shape) return shape;
  for (std::int64_t& size : *shape) size = std::max(size, kUnknownSize);
  return shape;
}

}  // namespace rs
