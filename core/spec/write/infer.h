// The spec that reads a dataset, from its profile. Reads a record for each feature that is decoded; any thread.
#pragma once

#include <map>
#include <set>

#include "core/dataset/dataset.h"
#include "core/media/infer/readings.h"
#include "core/profile/profile.h"
#include "core/spec/spec.h"

namespace rs {

struct InferredSpec {
  ParseSpec spec;
  /// By key: what a reader of the code should know, such as that a few records depart from it. Printable.
  std::map<std::string, std::string> remarks;
  /// By key: decodings that fit most values, and are not in `spec` because some records would fail under them.
  std::map<std::string, Decoding> withheld;
  /// Keys that have two types, so that no entry parses every record.
  std::set<std::string> unparsable;
  /// Records that are no Examples.
  std::uint64_t strangers = 0;
};

/// What only decoding each value of a feature shows, and the profile does not.
struct DecodingFaults {
  /// Records that do not decode, or were too large to try.
  std::uint64_t undecodable = 0;
  /// Records whose value disagrees with the size that they give.
  std::uint64_t missized = 0;
};

/// Every Example parses and decodes under it, but for the `unparsable` keys. Decoding follows `readings`, which must be
/// those that the profile was made with. An ambiguous guess is not applied, and its remark names the candidates.
InferredSpec inferSpec(const Dataset& dataset, const Profile& profile,
                       const std::map<std::string, DecodingFaults>& faults, const Readings& readings);

/// For one feature, with the decoding that fits most of its values.
FeatureSpec inferFeature(const Dataset& dataset, const Profile& profile, const FeatureProfile& feature,
                         const Readings& readings);

/// That feature's entry of a dict of features, as code. Empty if no entry parses all its records.
std::string inferredEntryCode(const Dataset& dataset, const Profile& profile, std::string_view key,
                              const Readings& readings);

/// What the records keep to beyond parsing: presence, lengths, and the values of categories.
std::vector<Constraint> inferConstraints(const Profile& profile);

}  // namespace rs
