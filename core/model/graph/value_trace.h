// Follows a parsed feature through the ops that decode and reshape it. Borrows its graph; one thread at a time.
#pragma once

#include "core/model/graph/parse_ops.h"

namespace rs {

/// What is known while one signature is traced.
struct TraceState {
  const Graph& graph;
  NodeSet needed;
  /// The nodes whose verdict on a record the spec gives.
  NodeSet judged;
  /// Past `kMaxSteps`, tracing stops.
  std::size_t steps = 0;
  static constexpr std::size_t kMaxSteps = 5'000'000;

  /// The needed nodes that take those results of a node.
  std::vector<Use> usesOf(NodeId node, absl::FunctionRef<bool(const Edge&)> isWanted);
  std::vector<Use> usesOf(NodeId node, std::size_t index = 0);
  std::vector<Use> usesOf(NodeId parser, const ParsedFeature& feature) {
    return usesOf(parser, [&](const Edge& edge) { return feature.isAt(edge); });
  }
  std::vector<Use> allUsesOf(NodeId node) {
    return usesOf(node, [](const Edge&) { return true; });
  }
};

/// Where a trace ended.
struct TraceEnds {
  /// Those that get a tensor whose shape differs between records.
  std::vector<Use> varying;
  /// Those that get numbers from a decoder.
  std::vector<Use> decoded;
};

/// Adds to the `ops` and the `decoding` of `spec` what is done to `feature`, one of the `features` of `parser`. `batch`
/// is the shape of the records that the parser gets.
TraceEnds traceValues(TraceState& state, NodeId parser, std::span<const ParsedFeature> features,
                      const ParsedFeature& feature, const Shape& batch, FeatureSpec& spec);

/// Gives the values of each SparseFeature their index keys.
void traceSparseFeatures(TraceState& state, NodeId parser, std::span<ParsedFeature> features);
/// Gives the values of each RaggedFeature their innermost partition, where the graph takes that as it is.
void traceRaggedFeatures(TraceState& state, NodeId parser, std::span<ParsedFeature> features);

/// The feature whose values reach `tensor` with no change but of their type or shape. Null if there is none.
const ParsedFeature* featureBehind(const Graph& graph, Edge tensor, NodeId parser,
                                   std::span<const ParsedFeature> features);

/// Where something from a record goes.
struct RecordFlow {
  /// A feature's key; nothing for a whole input.
  std::optional<std::string> feature;
  std::vector<Use> content;
  /// Of numbers that may serve as indices or sizes.
  std::vector<Use> numbers;
  /// Of tensors whose shape differs between records.
  std::vector<Use> varying;
};

/// The ops that can reject a record by its values or sizes, and that the spec does not judge. Each is attributed to the
/// first source that reaches it.
std::vector<Unjudged> unjudgedOps(TraceState& state, std::span<const RecordFlow> sources);

}  // namespace rs
