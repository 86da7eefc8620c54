// How the values of one feature differ between two datasets, and whether chance explains it. Stateless.
#pragma once

#include "core/checks/finding.h"
#include "core/profile/profile.h"

namespace rs {

struct ValueDrift {
  /// `value-drift`, if they differ enough, and beyond chance.
  std::optional<Finding> finding;
  /// Otherwise, a sentence on where they differ most and why that is no finding.
  std::string remark;
  /// What of its values was left out, if anything.
  enum class Uncompared : std::uint8_t { Nothing, Id, Contents } uncompared = Uncompared::Nothing;
};

/// `before` is a feature of `first`, and `after` the same of `second`.
ValueDrift valueDrift(const Profile& first, const FeatureProfile& before, const Profile& second,
                      const FeatureProfile& after);
/// Whether its key is that of an id or a name. Fractions are none, whatever their key.
bool namesIdentifier(const FeatureProfile& feature);

/// The chance that one test may raise a false alarm, so that a whole comparison seldom does.
double falseAlarmChance(const Profile& first);

}  // namespace rs
