// A model's nodes, with each called function and loop body inlined, so that a tensor can be followed forwards and
// backwards. Immutable, so usable on any thread.
#pragma once

#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <absl/functional/function_ref.h>

#include "core/base/text.h"
#include "core/model/graph/port.h"
#include "core/proto/saved_model.pb.h"

namespace rs {

using NodeId = std::uint32_t;
/// One flag for each node.
using NodeSet = std::vector<bool>;

struct Edge {
  /// The index of an edge that only orders two nodes.
  static constexpr int kControl = -1;

  /// Node 0 stands for every name that does not resolve.
  NodeId node = 0;
  int index = 0;
  /// In a function, `index` counts within the output of this name.
  std::string_view output;
};

struct Use {
  NodeId node = 0;
  std::size_t input = 0;
};

struct Node {
  /// An argument or a result of a function is an "Identity"; an inlined call is a "Call".
  std::string_view op;
  const tf::NodeDef* definition = &tf::NodeDef::default_instance();
  std::vector<Edge> inputs;
  std::vector<Use> uses;

  [[nodiscard]] const std::string& name() const { return definition->name(); }
  [[nodiscard]] bool is(std::initializer_list<std::string_view> ops) const { return isOneOf(op, ops); }
  /// These give an empty attribute, or an edge from node 0, if there is no such thing.
  [[nodiscard]] const tf::Attribute& attribute(const std::string& key) const;
  [[nodiscard]] int typeCount(const std::string& key) const { return attribute(key).list().type_size(); }
  [[nodiscard]] Edge input(std::size_t position) const { return position < inputs.size() ? inputs[position] : Edge(); }
};

class Graph {
 public:
  /// Calls beyond these limits stay single nodes.
  static constexpr int kMaxCallDepth = 32;
  static constexpr std::size_t kMaxInlined = 1'000'000;

  /// Drops the values of large constants, which are weights.
  explicit Graph(tf::MetaGraph meta);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  [[nodiscard]] const tf::MetaGraph& meta() const { return meta_; }
  [[nodiscard]] const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  /// The nodes from 1 up to this one are those outside functions.
  [[nodiscard]] NodeId topEnd() const { return static_cast<NodeId>(meta_.graph_def().node_size()) + 1; }

  /// "name" or "name:1", outside functions.
  [[nodiscard]] Edge tensorNamed(std::string_view name) const;
  [[nodiscard]] Port portOf(const Edge& tensor) const;
  /// Looks through identities and reshapes. Nothing if it is computed, or has many values.
  [[nodiscard]] std::optional<Array> constantAt(Edge tensor) const;
  /// The ops in the functions that a node calls, at any depth: branches, loop bodies, and those of tf.data.
  [[nodiscard]] std::set<std::string_view> opsInside(const Node& node) const;

  using Passes = absl::FunctionRef<bool(NodeId)>;
  /// The seeds, and the nodes reached from them through those that `passes`.
  [[nodiscard]] NodeSet upstream(std::vector<NodeId> seeds, Passes passes = anyNode) const;
  [[nodiscard]] NodeSet downstream(std::vector<NodeId> seeds, Passes passes = anyNode) const;
  /// What running `outputs` runs, when `fed` are given.
  [[nodiscard]] NodeSet neededFor(std::span<const Port> outputs, std::span<const Port> fed) const;

 private:
  using Names = std::unordered_map<std::string_view, NodeId>;
  using Definitions = google::protobuf::RepeatedPtrField<tf::NodeDef>;

  static bool anyNode(NodeId /*node*/) { return true; }
  NodeId add(Node node);
  void addNodes(const Definitions& definitions, Names& names, int depth);
  void inlineCall(NodeId call, int depth);
  [[nodiscard]] std::optional<DType> dtypeAt(const Edge& tensor) const;

  tf::MetaGraph meta_;
  std::vector<Node> nodes_;
  Names top_;
  std::unordered_map<std::string_view, const tf::FunctionDef*> functions_;
  std::unordered_map<std::string_view, const tf::OpDef*> ops_;
  /// Nodes and edges so far.
  std::size_t spent_ = 0;
};

std::optional<Shape> declaredShape(const tf::TensorShape& declared);

}  // namespace rs
