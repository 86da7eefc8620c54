// The inputs and likely outputs of a graph that was saved for training, and so has no signature. Stateless.
#pragma once

#include <vector>

#include "core/model/graph/port.h"

namespace rs {

class Graph;

/// Placeholders but the saver's, and what an input pipeline hands on.
std::vector<Port> trainingInputs(const Graph& graph);
/// A guess: the last values computed from the inputs and weights that need no label, loss or gradient.
std::vector<Port> likelyOutputs(const Graph& graph);

}  // namespace rs
