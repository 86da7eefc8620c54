// A record as steps: an RLDS episode, a SequenceExample or a clip. It borrows the record. Usable on any thread.
#pragma once

#include <vector>

#include "core/example/example.h"

namespace rs {

/// One feature over the steps.
struct Track {
  Bytes key;
  /// Each step's strings or numbers, as a feature of their own.
  std::vector<Feature> steps;
};

/// 0 if the record has no steps.
std::size_t stepCountOf(const Example& example);

/// In the order of their keys. A list that does not divide among the steps is left out, unless it has a string for
/// each of fewer.
std::vector<Track> tracksOf(const Example& example);

}  // namespace rs
