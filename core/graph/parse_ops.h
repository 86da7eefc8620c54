// The features that one of TensorFlow's six parse ops asks for. Stateless.
#pragma once

#include "core/graph/graph.h"
#include "core/spec/spec.h"

namespace rs {

struct ParsedFeature {
  FeatureSpec spec;
  std::optional<Array> fallback;
  /// Of a dense feature outside the lists: its place among the op's dense values, and among all its outputs.
  int dense = -1;
  int output = -1;
};

bool isParseOp(const Node& node);
/// Features whose keys the graph computes are left out.
std::vector<ParsedFeature> featuresParsedBy(const Graph& graph, const Node& node);

}  // namespace rs
