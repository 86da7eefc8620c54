#include "core/model/graph/training_graph.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "core/model/graph/graph.h"

namespace rs {
namespace {

bool isInputNode(const Node& node) {
  if (node.op == "PlaceholderWithDefault") return !node.name().starts_with("save");
  return node.is({"Placeholder", "IteratorGetNext", "QueueDequeueManyV2", "QueueDequeueUpToV2"});
}

bool servesTraining(const Node& node) {
  for (const std::string_view part : {"Assign", "Apply", "Save", "Restore", "Summary", "CrossEntropy", "Assert"}) {
    if (node.op.find(part) != std::string_view::npos) return true;
  }
  const std::string name = absl::AsciiStrToLower(node.name());
  for (const absl::string_view word : absl::StrSplit(name, absl::ByAnyChar("/_"))) {
    if (isOneOf({word.data(), word.size()}, {"gradients", "loss", "losses", "entropy", "xentropy"})) return true;
  }
  return false;
}

template <class Test>
std::vector<NodeId> nodesWhere(const Graph& graph, Test test) {
  std::vector<NodeId> nodes;
  for (NodeId node = 1; node < graph.size(); ++node) {
    if (test(node)) nodes.push_back(node);
  }
  return nodes;
}

std::vector<Port> sortedByName(std::vector<Port> ports) {
  std::ranges::sort(ports, {}, &Port::name);
  return ports;
}

}  // namespace

std::vector<Port> trainingInputs(const Graph& graph) {
  std::vector<Port> inputs;
  for (NodeId id = 1; id < graph.topEnd(); ++id) {
    const Node& node = graph[id];
    if (!isInputNode(node)) continue;
    const int count = std::max({1, node.typeCount("output_types"), node.typeCount("component_types")});
    for (int index = 0; index < count; ++index) inputs.push_back(graph.portOf({id, index}));
  }
  return sortedByName(std::move(inputs));
}

std::vector<Port> likelyOutputs(const Graph& graph) {
  const auto ofValues = [&](NodeId node) {
    return !graph[node].is({"Shape", "ShapeN", "Size", "Rank", "ZerosLike", "OnesLike", "NoOp"});
  };
  const auto inputs = nodesWhere(graph, [&](NodeId node) { return isInputNode(graph[node]); });
  const NodeSet fed = graph.downstream(inputs, ofValues);
  const auto variables =
      nodesWhere(graph, [&](NodeId node) { return graph[node].is({"Variable", "VariableV2", "VarHandleOp"}); });
  const NodeSet weighted = graph.downstream(variables, ofValues);
  const NodeSet training = graph.downstream(
      nodesWhere(graph,
                 [&](NodeId node) {
                   return !isInputNode(graph[node]) && servesTraining(graph[node]) && graph[node].op != "Assert";
                 }),
      ofValues);

  // An input that never meets the weights is a label.
  const auto layers = nodesWhere(graph, [&](NodeId id) {
    const Node& node = graph[id];
    const bool combines = node.op.find("MatMul") != std::string_view::npos ||
                          node.op.find("Conv") != std::string_view::npos ||
                          node.is({"Gather", "GatherV2", "ResourceGather", "BiasAdd", "Mul", "Einsum"});
    return combines && fed[id] && !training[id] &&
           std::ranges::any_of(node.inputs, [&](const Edge& edge) { return weighted[edge.node] && !fed[edge.node]; });
  });
  const NodeSet early = graph.upstream(layers);
  const NodeSet labelled = graph.downstream(
      nodesWhere(graph,
                 [&](NodeId node) { return !layers.empty() && graph[node].op == "Placeholder" && !early[node]; }),
      ofValues);

  const auto predicts = [&](NodeId node) {
    return fed[node] && (weighted[node] || variables.empty()) && !training[node] && !labelled[node] &&
           !graph[node].is({"Log", "Assert", "Switch", "NextIteration"}) && !isInputNode(graph[node]);
  };
  std::vector<Port> outputs;
  for (NodeId id = 1; id < graph.topEnd(); ++id) {
    if (!predicts(id)) continue;
    const bool last = std::ranges::none_of(graph[id].uses, [&](const Use& use) { return predicts(use.node); });
    if (last || (!early[id] && graph[id].is({"Softmax", "ArgMax"}))) outputs.push_back(graph.portOf({id}));
  }
  std::erase_if(outputs, [](const Port& port) { return !port.dtype; });
  // One value for a whole batch is a metric.
  const auto isScalar = [](const Port& port) { return port.shape == Shape(); };
  if (!std::ranges::all_of(outputs, isScalar)) std::erase_if(outputs, isScalar);
  return sortedByName(std::move(outputs));
}

}  // namespace rs
