// One feature's values in two datasets, as shares over the same bars. Stateless.
#pragma once

#include <array>

#include "core/profile/profile.h"

namespace rs {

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

  /// "Values" or "Shapes".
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

/// A bar for each of the commonest values of either side, or for each dtype and shape.
std::vector<Overlay::Bar> topBars(const ValueSummary& first, const ValueSummary& second);
std::vector<Overlay::Bar> formBars(const FeatureProfile& first, const FeatureProfile& second);
/// The share of a feature's numbers that are at most `bound`, to a hundredth.
double shareUpTo(const ValueSummary& values, double bound);
/// 0 if `whole` is.
double shareOf(std::uint64_t part, std::uint64_t whole);

}  // namespace rs
