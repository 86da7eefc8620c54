// The keys of a dataset's first records, and which of them hold pictures. Stateless.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/dataset/dataset.h"
#include "core/media/infer/readings.h"

namespace rs {

struct SampledKeys {
  std::set<std::string> all;
  std::vector<std::string> pictures;
};

SampledKeys sampleKeys(const Dataset& dataset, const Readings& readings, std::size_t records);

}  // namespace rs
