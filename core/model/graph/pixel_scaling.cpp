#include "core/model/graph/pixel_scaling.h"

#include <cmath>

#include "core/model/graph/graph.h"

namespace rs {
namespace {

/// Whether the op passes on the values of this input without rescaling them.
bool keepsUnit(const Node& node, std::size_t input) {
  if (node.is({"ConcatV2", "Pack", "Split", "IdentityN", "Merge", "TensorListSetItem", "Loop"})) return true;
  if (input != 0) return false;
  if (node.op.starts_with("Resize")) return true;
  // clang-format off
  return node.is({"Identity", "Cast", "Reshape", "ExpandDims", "Squeeze", "Transpose", "EnsureShape", "Pad", "Slice",
                  "StridedSlice", "ReverseV2", "Unpack", "Tile", "CropAndResize", "ScaleAndTranslate", "StopGradient",
                  "Switch", "Enter", "TensorListFromTensor", "TensorListGetItem", "TensorListStack"});
  // clang-format on
}

bool scalesDown(const Graph& graph, const Node& node, std::size_t input) {
  // The means and deviations of 8-bit pictures lie between these.
  constexpr double kMinScale = 30;
  constexpr double kMaxScale = 257;
  const bool multiplies = node.op == "Mul";
  if (!multiplies && !node.is({"Add", "AddV2", "BiasAdd", "Sub"}) && !(input == 0 && node.is({"RealDiv", "Div"})))
    return false;
  Edge other = node.input(input == 0 ? 1 : 0);
  if (graph[other.node].op == "Cast") other = graph[other.node].input(0);
  const auto constant = graph.constantAt(other);
  if (!constant || constant->size() == 0) return false;
  for (std::size_t i = 0; i < constant->size(); ++i) {
    const double scale = std::abs(multiplies ? 1 / constant->number(i) : constant->number(i));
    if (!(scale >= kMinScale && scale <= kMaxScale)) return false;
  }
  return true;
}

}  // namespace

bool scalesPixels(const Graph& graph, const Port& input) {
  std::vector<NodeId> pending{graph.tensorNamed(input.tensor).node};
  if (pending.front() == 0) return false;
  NodeSet seen(graph.size());
  bool scaled = false;
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    for (const Use& use : graph[id].uses) {
      const Node& node = graph[use.node];
      if (node.input(use.input).index == Edge::kControl || node.is({"Shape", "Size", "Rank", "Call"})) continue;
      if (scalesDown(graph, node, use.input)) {
        scaled = true;
      } else if (!keepsUnit(node, use.input)) {
        return false;
      } else if (!seen[use.node]) {
        seen[use.node] = true;
        pending.push_back(use.node);
      }
    }
  }
  return scaled;
}

}  // namespace rs
