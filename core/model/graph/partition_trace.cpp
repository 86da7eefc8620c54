// The features that a graph joins into sparse and ragged tensors.
#include <algorithm>
#include <array>
#include <map>

#include "core/model/graph/op_kinds.h"
#include "core/model/graph/value_trace.h"

namespace rs {
namespace {

struct RaggedScope {
  Partition::Kind kind = Partition::Kind::RowLengths;
  /// With its closing slash.
  std::string_view name;
};

/// No op makes a ragged tensor. TensorFlow builds and checks one under a name scope that identifies the partition.
std::optional<RaggedScope> raggedScopeOf(std::string_view node) {
  constexpr std::array kScopes{"RaggedFromRowLengths", "RaggedFromRowSplits", "RaggedFromRowStarts",
                               "RaggedFromRowLimits", "RaggedFromValueRowIds"};
  for (std::size_t kind = 0; kind < kScopes.size(); ++kind) {
    const std::size_t end = node.find('/', node.find(kScopes[kind]));
    if (end != node.npos) return RaggedScope{static_cast<Partition::Kind>(kind), node.substr(0, end + 1)};
  }
  return std::nullopt;
}

/// The nodes of the scope that follow from these uses.
std::set<NodeId> nodesInScope(TraceState& state, std::vector<Use> pending, std::string_view scope) {
  std::set<NodeId> nodes;
  while (!pending.empty() && ++state.steps < TraceState::kMaxSteps) {
    const NodeId node = pending.back().node;
    pending.pop_back();
    if (state.graph[node].name().starts_with(scope) && nodes.insert(node).second)
      std::ranges::copy(state.allUsesOf(node), std::back_inserter(pending));
  }
  return nodes;
}

}  // namespace

void traceSparseFeatures(TraceState& state, NodeId parser, std::span<ParsedFeature> features) {
  const Graph& graph = state.graph;
  for (ParsedFeature& feature : features) {
    if (feature.spec.form != FeatureSpec::Form::Sparse || feature.spec.isList) continue;
    for (const Use& use : state.usesOf(parser, feature)) {
      // The indices are the record's place in the batch, then a column for each index key.
      const Node& reorder = graph[use.node];
      const Node& indices = graph[reorder.input(0).node];
      if (reorder.op != "SparseReorder" || use.input != 1 || indices.op != "ConcatV2") continue;
      const Node& shape = graph[reorder.input(2).node];
      const Node& sizes = graph[shape.input(1).node];
      std::vector<Partition> axes;
      for (std::int64_t column = 1; column < std::min(indices.attribute("N").i(), std::ssize(indices.inputs));
           ++column) {
        const ParsedFeature* index = featureBehind(graph, indices.input(column), parser, features);
        if (index == nullptr) break;
        const Edge part = sizes.op == "Pack" ? sizes.input(axes.size()) : Edge();
        const auto size = intsAt(graph, graph[part.node].op == "Cast" ? graph[part.node].input(0) : part);
        axes.push_back(
            {Partition::Kind::SparseIndex, index->spec.key, size && size->size() == 1 ? size->front() : kUnknownSize});
      }
      if (std::ssize(axes) + 1 != indices.attribute("N").i()) continue;
      feature.spec.partitions = std::move(axes);
      feature.spec.validated = true;
      state.judged[use.node] = state.judged[reorder.input(0).node] = true;
    }
  }
}

void traceRaggedFeatures(TraceState& state, NodeId parser, std::span<ParsedFeature> features) {
  // By scope: the features that it takes unchanged, and where it takes each.
  std::map<std::string_view, std::map<ParsedFeature*, std::vector<Use>>> takers;
  for (ParsedFeature& feature : features) {
    if (feature.spec.form != FeatureSpec::Form::Ragged || feature.spec.isList) continue;
    std::vector<Use> uses = state.usesOf(parser, feature);
    while (!uses.empty() && ++state.steps < TraceState::kMaxSteps) {
      const Use use = uses.back();
      uses.pop_back();
      const Node& node = state.graph[use.node];
      if (const auto scope = raggedScopeOf(node.name())) {
        takers[scope->name][&feature].push_back(use);
      } else if (node.op == "Cast") {
        std::ranges::copy(state.usesOf(use.node), std::back_inserter(uses));
      }
    }
  }
  for (const auto& [scope, taken] : takers) {
    ParsedFeature* values = nullptr;
    const ParsedFeature* rows = nullptr;
    std::vector<Use> all;
    for (const auto& [feature, uses] : taken) {
      const bool cuts = std::ranges::any_of(uses, [&](const Use& use) {
        return state.graph[use.node].name().find("/RowPartitionFrom") != std::string::npos;
      });
      if (cuts) rows = feature;
      if (!cuts) values = feature;
      all.insert(all.end(), uses.begin(), uses.end());
    }
    if (taken.size() != 2 || values == nullptr || rows == nullptr || !values->spec.partitions.empty()) continue;
    const std::set<NodeId> nodes = nodesInScope(state, std::move(all), scope);
    values->spec.partitions = {{raggedScopeOf(scope).value_or(RaggedScope()).kind, rows->spec.key}};
    values->spec.validated =
        std::ranges::any_of(nodes, [&](NodeId node) { return state.graph[node].is({"Assert", "If"}); });
    for (const NodeId node : nodes) state.judged[node] = true;
  }
}

}  // namespace rs
