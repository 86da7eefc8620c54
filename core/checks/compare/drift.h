// How the features of two profiles differ by more than chance. Stateless.
#pragma once

#include "core/checks/record_rule.h"

namespace rs {

/// `schema-drift`, `value-drift` and `too-many-features`.
Findings driftFindings(const Profile& first, const Profile& second);

/// Whether a feature that was filled is empty in every record of the second.
bool isEmptied(const FeatureProfile& first, const FeatureProfile& second);

/// Whether a key that the profile lacks is known to be absent from its Examples.
bool hasAllItsKeys(const Profile& profile);

/// The feature of the same key, and as much a list; or null.
const FeatureProfile* counterpartIn(const Profile& profile, const FeatureProfile& feature);

}  // namespace rs
