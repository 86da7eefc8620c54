// Guesses which features a user wants to see first. Reads the first records, and blocks its caller; any thread.
#pragma once

#include "core/dataset/dataset.h"
#include "core/media/infer/readings.h"

namespace rs {

/// Lowest for labels and text, then single values, lists and binary values, and last for what never varies.
std::map<std::string, int> dullnessOfKeys(const Dataset& dataset, const Readings& readings);

}  // namespace rs
