// What a few of a dataset's records show of its features. Reads files, so not for the UI thread.
#pragma once

#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/media/infer/readings.h"

namespace rs {

class Dataset;

/// Uses records from all over what is indexed so far, and a features.json beside the files if there is one.
/// With `only`, learns about those keys alone.
Readings inferReadings(const Dataset& dataset, std::span<const std::string> only = {},
                       const std::stop_token& stop = {});

/// The keys of the first records, and which of them hold pictures.
struct SampledKeys {
  std::set<std::string> all;
  std::vector<std::string> pictures;
};

SampledKeys sampleKeys(const Dataset& dataset, const Readings& readings, std::size_t records);

}  // namespace rs
