// How the features of two profiles differ by more than chance. Stateless.
#pragma once

#include "core/diagnose/rule.h"

namespace rs {

/// `schema-drift`, `value-drift` and `too-many-features`.
Findings driftFindings(const Profile& first, const Profile& second);

/// Whether a feature that was filled is empty in every record of the second.
bool isEmptied(const FeatureProfile& first, const FeatureProfile& second);

/// Whether a key that the profile lacks is known to be absent from its Examples.
bool hasAllItsKeys(const Profile& profile);

/// Of one dataset's values.
struct Share {
  /// `Assumed` is the other side's share, where nothing speaks against it.
  enum class Basis : std::uint8_t { Counted, Estimated, AtMost, Assumed };

  /// From 0 to 1.
  double value = 0;
  Basis basis = Basis::Counted;

  /// "40.0%", "≈ 40%", "at most 0.3%", "not counted".
  [[nodiscard]] std::string text() const;
};

/// The values of one feature in two datasets, over the same bars.
struct Overlay {
  struct Bar {
    /// Printable.
    std::string label;
    std::array<Share, 2> shares;
  };

  /// "Values" or "Forms".
  std::string title;
  /// Whether the bars follow one another on a scale.
  bool ordered = false;
  /// That the shares are rounded or leave something out; may be empty.
  std::string caveat;
  std::vector<Bar> bars;
  /// If the bars are stretches of a scale: one more ascending edge than there are bars.
  std::vector<double> edges;
};

Overlay overlayOf(const FeatureProfile& first, const FeatureProfile& second);

/// The feature of the same key, and as much a list; or null.
const FeatureProfile* counterpartIn(const Profile& profile, const FeatureProfile& feature);

}  // namespace rs
