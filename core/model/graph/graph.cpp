#include "core/model/graph/graph.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "core/media/tensor_proto.h"

namespace rs {
namespace {

constexpr std::size_t kMaxConstantSize = 1 << 20;

/// "node", "node:1", "^node" or, in a function, "node:output:1".
Edge edgeNamed(std::string_view name, const std::unordered_map<std::string_view, NodeId>& names) {
  Edge edge;
  if (name.starts_with('^')) {
    name.remove_prefix(1);
    edge.index = Edge::kControl;
  } else if (const std::size_t first = name.find(':'); first != std::string_view::npos) {
    const std::size_t last = name.rfind(':');
    const auto read = std::from_chars(name.data() + last + 1, name.data() + name.size(), edge.index);
    if (read.ec != std::errc() || read.ptr != name.data() + name.size() || edge.index < 0) return {};
    if (last > first) edge.output = name.substr(first + 1, last - first - 1);
    name = name.substr(0, first);
  }
  if (const auto found = names.find(name); found != names.end()) edge.node = found->second;
  return edge;
}

void dropWeights(google::protobuf::RepeatedPtrField<tf::NodeDef>& definitions) {
  for (tf::NodeDef& node : definitions) {
    for (auto& [key, attribute] : *node.mutable_attr()) {
      if (attribute.tensor().tensor_content().size() > kMaxConstantSize) attribute.clear_tensor();
    }
  }
}

template <class Neighbours>
NodeSet spread(std::size_t size, std::vector<NodeId> pending, Graph::Passes passes, Neighbours neighboursOf) {
  NodeSet reached(size);
  for (const NodeId seed : pending) reached[seed] = true;
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    for (const auto& next : neighboursOf(node)) {
      if (reached[next.node] || next.node == 0 || !passes(next.node)) continue;
      reached[next.node] = true;
      pending.push_back(next.node);
    }
  }
  return reached;
}

}  // namespace

std::optional<Shape> declaredShape(const tf::TensorShape& declared) {
  if (declared.unknown_rank()) return std::nullopt;
  Shape shape;
  for (const auto& dim : declared.dim()) shape.push_back(std::max(dim.size(), kUnknownSize));
  return shape;
}

const tf::Attribute& Node::attribute(const std::string& key) const {
  const auto found = definition->attr().find(key);
  return found == definition->attr().end() ? tf::Attribute::default_instance() : found->second;
}

Graph::Graph(tf::MetaGraph meta) : meta_(std::move(meta)), nodes_(1) {
  dropWeights(*meta_.mutable_graph_def()->mutable_node());
  for (tf::FunctionDef& function : *meta_.mutable_graph_def()->mutable_library()->mutable_function()) {
    dropWeights(*function.mutable_node_def());
    functions_.emplace(function.signature().name(), &function);
  }
  for (const tf::OpDef& op : meta_.meta_info_def().stripped_op_list().op()) ops_.emplace(op.name(), &op);
  addNodes(meta_.graph_def().node(), top_, 0);
  for (NodeId id = 1; id < size(); ++id) {
    // What reads one result of a call needs only that one, unless the call is a loop.
    for (std::size_t position = 0; position < nodes_[id].inputs.size(); ++position) {
      Edge& edge = nodes_[id].inputs[position];
      if (const Node& call = nodes_[edge.node]; call.op == "Call" && edge.index >= 0) edge = call.input(edge.index);
      nodes_[edge.node].uses.push_back({id, position});
    }
  }
}

NodeId Graph::add(Node node) {
  spent_ += 1 + node.inputs.size();
  nodes_.push_back(std::move(node));
  return size() - 1;
}

void Graph::addNodes(const Definitions& definitions, Names& names, int depth) {
  const NodeId first = size();
  for (const tf::NodeDef& definition : definitions) names[definition.name()] = add({definition.op(), &definition});
  const NodeId end = size();
  for (NodeId id = first; id < end; ++id) {
    for (const std::string& input : nodes_[id].definition->input())
      nodes_[id].inputs.push_back(edgeNamed(input, names));
    spent_ += nodes_[id].inputs.size();
  }
  for (NodeId id = first; id < end && depth < kMaxCallDepth && spent_ < kMaxInlined; ++id) inlineCall(id, depth + 1);
}

void Graph::inlineCall(NodeId call, int depth) {
  const Node caller = nodes_[call];
  const bool loops = caller.is({"While", "StatelessWhile"});
  std::string_view name = loops ? caller.attribute("body").func().name() : caller.op;
  if (caller.is({"PartitionedCall", "StatefulPartitionedCall"})) name = caller.attribute("f").func().name();
  const auto found = functions_.find(name);
  if (found == functions_.end()) return;
  const tf::FunctionDef& function = *found->second;

  Names names;
  std::size_t position = 0;
  for (const auto& argument : function.signature().input_arg())
    names[argument.name()] = add({.op = "Identity", .inputs = {caller.input(position++)}});
  addNodes(function.node_def(), names, depth);
  std::vector<Edge> results;
  for (const auto& result : function.signature().output_arg()) {
    const auto source = function.ret().find(result.name());
    const Edge edge = source == function.ret().end() ? Edge() : edgeNamed(source->second, names);
    results.push_back({add({.op = "Identity", .inputs = {edge}})});
  }
  for (const Edge& input : caller.inputs) results.push_back({input.node, Edge::kControl});
  for (const auto& [label, target] : function.control_ret()) results.push_back(edgeNamed("^" + target, names));
  spent_ += results.size();
  nodes_[call].op = loops ? "Loop" : "Call";
  nodes_[call].inputs = std::move(results);
}

std::set<std::string_view> Graph::opsInside(const Node& node) const {
  std::set<std::string_view> ops;
  std::set<std::string_view> called;
  std::vector<const tf::NodeDef*> pending{node.definition};
  const auto enter = [&](std::string_view name) {
    const auto found = functions_.find(name);
    if (found == functions_.end() || !called.insert(name).second) return;
    for (const tf::NodeDef& inner : found->second->node_def()) {
      ops.insert(inner.op());
      pending.push_back(&inner);
    }
  };
  while (!pending.empty()) {
    const tf::NodeDef& caller = *pending.back();
    pending.pop_back();
    enter(caller.op());
    for (const auto& [key, attribute] : caller.attr()) {
      if (attribute.has_func()) enter(attribute.func().name());
      for (const auto& branch : attribute.list().func()) enter(branch.name());
    }
  }
  return ops;
}

Edge Graph::tensorNamed(std::string_view name) const {
  return name.starts_with('^') ? Edge() : edgeNamed(name, top_);
}

std::optional<DType> Graph::dtypeAt(const Edge& tensor) const {
  const Node& node = nodes_[tensor.node];
  const auto known = [](int type) { return dtypeNumbered(type % 100); };  // A reference type is 100 more.
  const auto op = ops_.find(node.definition->op());
  if (op == ops_.end()) {
    for (const char* key : {"output_type", "out_type", "DstT", "dtype"}) {
      if (node.attribute(key).has_type()) return known(node.attribute(key).type());
    }
    return node.is({"ArgMax", "ArgMin"}) ? DType::Int64 : known(node.attribute("T").type());
  }
  std::int64_t index = tensor.index;
  for (const auto& output : op->second->output_arg()) {
    const auto& types = node.attribute(output.type_list_attr()).list().type();
    std::int64_t count = output.number_attr().empty() ? 1 : node.attribute(output.number_attr()).i();
    if (!output.type_list_attr().empty()) count = types.size();
    if (index >= count) {
      index -= std::max<std::int64_t>(count, 0);
      continue;
    }
    if (!output.type_list_attr().empty()) return known(types[static_cast<int>(index)]);
    if (output.type_attr().empty()) return known(output.type());
    if (const auto& stated = node.attribute(output.type_attr()); stated.has_type()) return known(stated.type());
    const auto setting = std::ranges::find(op->second->attr(), output.type_attr(), &tf::OpDef::Setting::name);
    return setting == op->second->attr().end() ? std::nullopt : known(setting->default_value().type());
  }
  return std::nullopt;
}

Port Graph::portOf(const Edge& tensor) const {
  const Node& node = nodes_[tensor.node];
  Port port{.tensor = fmt::format("{}:{}", node.name(), tensor.index),
            .dtype = dtypeAt(tensor),
            .hasDefault = node.op == "PlaceholderWithDefault"};
  port.name = tensor.index == 0 ? node.name() : port.tensor;
  const auto& inferred = node.attribute("_output_shapes").list().shape();
  // Up to this version of the graph format, an empty shape also stood for an unknown one.
  constexpr int kLastAmbiguousVersion = 21;
  const tf::Attribute& stated = node.attribute("shape");
  if (tensor.index < inferred.size()) {
    port.shape = declaredShape(inferred[tensor.index]);
  } else if (stated.has_shape() &&
             (stated.shape().dim_size() > 0 || meta_.graph_def().versions().producer() > kLastAmbiguousVersion)) {
    port.shape = declaredShape(stated.shape());
  }
  return port;
}

std::optional<Array> Graph::constantAt(Edge tensor) const {
  constexpr int kMaxHops = 200;
  for (int hops = 0; hops < kMaxHops && nodes_[tensor.node].is({"Identity", "Reshape", "Enter"}); ++hops)
    tensor = nodes_[tensor.node].input(0);
  const tf::Attribute& value = nodes_[tensor.node].attribute("value");
  if (nodes_[tensor.node].op != "Const" || !value.has_tensor()) return std::nullopt;
  const auto shape = declaredShape(value.tensor().tensor_shape());
  const std::uint64_t count = shape ? elementCount(*shape).value_or(UINT64_MAX) : UINT64_MAX;
  const auto dtype = dtypeNumbered(value.tensor().dtype());
  if (!shape || !dtype || count > kMaxConstantSize / 8) return std::nullopt;
  Array array{*dtype, *shape};
  if (*dtype == DType::String) {
    array.strings.assign(value.tensor().string_val().begin(), value.tensor().string_val().end());
    const std::string last = array.strings.empty() ? "" : array.strings.back();
    if (last.size() * count > 64 * kMaxConstantSize) return std::nullopt;
    array.strings.resize(count, last);
    return array;
  }
  if (!readTensorValues(value.tensor().SerializeAsString(), array)) array.data.resize(count * dtypeSize(*dtype));
  return array;
}

NodeSet Graph::upstream(std::vector<NodeId> seeds, Passes passes) const {
  return spread(size(), std::move(seeds), passes, [&](NodeId node) { return std::span(nodes_[node].inputs); });
}

NodeSet Graph::downstream(std::vector<NodeId> seeds, Passes passes) const {
  return spread(size(), std::move(seeds), passes, [&](NodeId node) { return std::span(nodes_[node].uses); });
}

NodeSet Graph::neededFor(std::span<const Port> outputs, std::span<const Port> fed) const {
  NodeSet given(size());
  for (const Port& port : fed) given[tensorNamed(port.tensor).node] = true;
  std::vector<NodeId> seeds;
  for (const Port& port : outputs) seeds.push_back(tensorNamed(port.tensor).node);
  return spread(size(), std::move(seeds), anyNode,
                [&](NodeId node) { return given[node] ? std::span<const Edge>() : std::span(nodes_[node].inputs); });
}

}  // namespace rs
