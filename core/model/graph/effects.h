// The side effects of running part of a graph, inferred from the ops that it reaches. Stateless.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/graph/port.h"

namespace rs {

namespace tf {
class MetaGraph;
}

/// Each list holds names of ops, sorted.
struct Effects {
  /// Those that write or delete files.
  std::vector<std::string> writes;
  /// Those that call back into the Python process that made the graph.
  std::vector<std::string> needPython;
  /// Whether a call changes variables or tables, which the next call would see.
  bool changesState = false;

  bool operator==(const Effects&) const = default;
};

/// The effects of fetching `outputs` when `fed` are given. Follows control inputs, and includes the whole of every
/// function that is named.
Effects effectsOf(const tf::MetaGraph& meta, std::span<const Port> outputs, std::span<const Port> fed);

/// The nodes that fill the graph's lookup tables.
std::vector<std::string> tableInitializers(const tf::MetaGraph& meta);

/// The ops that write or delete files while the variables are restored and the tables are filled.
std::vector<std::string> writesOnLoad(const tf::MetaGraph& meta);

/// Every op that TensorFlow must know to load the graph, sorted.
std::vector<std::string> opsUsedBy(const tf::MetaGraph& meta);

}  // namespace rs
