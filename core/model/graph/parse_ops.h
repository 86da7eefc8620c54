// The features that one of TensorFlow's six parse ops asks for. Stateless.
#pragma once

#include "core/model/graph/graph.h"
#include "core/spec/spec.h"

namespace rs {

struct ParsedFeature {
  FeatureSpec spec;
  std::optional<Array> fallback;
  /// The op's result that holds its values: by name and place in a function, and by place among all results outside.
  std::string outputName;
  int place = 0;
  int output = 0;

  [[nodiscard]] bool isAt(const Edge& result) const {
    return result.output.empty() ? result.index == output : result.output == outputName && result.index == place;
  }
};

bool isParseOp(const Node& node);
/// Features whose keys the graph computes are left out.
std::vector<ParsedFeature> featuresParsedBy(const Graph& graph, const Node& node);
/// With those too.
std::size_t featureCountOf(const Node& node);

}  // namespace rs
