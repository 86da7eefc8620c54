// What makes two records the same: their keys, types and values, in whatever order or layout. Numbers are compared as
// stored, so 0 is not -0. A fingerprint is a 64-bit hash of that. Stateless.
#pragma once

#include "core/base/hash.h"
#include "core/example/example.h"

namespace rs {

/// A record's fingerprint is `mixBits` of the sum, over its keys, of the key's weight times the fingerprint of its
/// values. A scan adds the terms up as it meets them.
std::uint64_t fingerprintOf(const Example& example);

std::uint64_t weightOf(Bytes key, bool isList);
std::uint64_t fingerprintOf(const Feature& feature);
std::uint64_t fingerprintOf(const FeatureList& list);

/// For numbers or one string, where the hash of the run is at hand: `ShortBytes::hash`, or else `hashOfLong`.
inline std::uint64_t fingerprintOfRun(FeatureType type, std::uint64_t hashOfRun) {
  return hashOfRun + static_cast<unsigned>(type);
}

}  // namespace rs
