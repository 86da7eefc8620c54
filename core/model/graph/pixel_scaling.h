// Whether a graph takes pixels as they are stored, from 0 to 255. Stateless.
#pragma once

#include "core/model/graph/port.h"

namespace rs {

class Graph;

/// True if the first arithmetic on every path from the input divides it by a constant such as 255, or subtracts a mean
/// such as 127.5. Anything else leaves the range unknown.
bool scalesPixels(const Graph& graph, const Port& input);

}  // namespace rs
