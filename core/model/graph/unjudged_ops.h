// The ops that can reject a record by its values or sizes, and that a spec does not judge. One thread at a time.
#pragma once

#include "core/model/graph/value_trace.h"

namespace rs {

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

/// An op is attributed to the first source that reaches it.
std::vector<Unjudged> unjudgedOps(TraceState& state, std::span<const RecordFlow> sources);

}  // namespace rs
