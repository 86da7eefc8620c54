// What a graph does with an input of serialized records. Stateless.
#pragma once

#include <map>

#include "core/model/graph/port.h"
#include "core/spec/spec.h"

namespace rs {

class Graph;

struct Parsing {
  /// The name of the input that reaches a parse op; empty if none does.
  std::string input;
  ParseSpec spec;
  /// By key: the value of an absent feature, or the padding of rows. Left out if the graph computes it.
  std::map<std::string, Array> defaults;
  /// Whether the graph handles one record a call, whatever its input declares.
  bool single = false;

  bool operator==(const Parsing&) const = default;
};

/// Considers only the nodes that `outputs` need. `spec.unjudged` is filled even where nothing is parsed.
Parsing findParsing(const Graph& graph, std::span<const Port> inputs, std::span<const Port> outputs);

}  // namespace rs
