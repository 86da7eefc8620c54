// An Example has no list of doubles, so those of another message are kept exact in a float64 tensor, which a version
// number of our own tells from a user's. Stateless.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/example/feature.h"

namespace rs {

std::string packDoubles(std::span<const double> values);

/// Empty unless `packDoubles` made the value.
std::vector<double> doublesIn(Bytes value);
inline std::vector<double> doublesIn(const Feature& feature) {
  return feature.type == FeatureType::Binary && feature.count == 1 ? doublesIn(feature.run) : std::vector<double>();
}

}  // namespace rs
