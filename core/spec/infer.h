// The spec that reads a dataset, from its survey. Reads a record for each feature that is decoded; any thread.
#pragma once

#include <map>

#include "core/base/finding.h"
#include "core/dataset/dataset.h"
#include "core/media/readings.h"
#include "core/profile/profile.h"
#include "core/spec/spec.h"

namespace rs {

struct InferredSpec {
  ParseSpec spec;
  /// By key: what a reader of the code should know, such as that a few records depart from it. Printable.
  std::map<std::string, std::string> remarks;
  /// Whether some records cannot be read as the others are.
  bool losesRecords = false;
};

/// Every record parses under it, but for those of another type. Decoding follows `readings`, which must be those that
/// the profile was made with, and takes the shape that all values have, or all but a rare few.
InferredSpec inferSpec(const Dataset& dataset, const Profile& profile, std::span<const Finding> findings,
                       const Readings& readings);

/// The same for one feature.
FeatureSpec inferFeature(const Dataset& dataset, const Profile& profile, const FeatureProfile& feature,
                         const Readings& readings);

}  // namespace rs
