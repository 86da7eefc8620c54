// A feature's profile as bar charts, each bar with the way to its records. Stateless; all text is printable.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/dataset/dataset.h"
#include "core/profile/profile.h"

namespace rs {

struct HistogramBar {
  /// Short, for an axis, and in full: "20" and "20 to under 25".
  std::string tick;
  std::string label;
  std::uint64_t count = 0;
  /// Of a presence chart: how many records there are in the stretch. Otherwise 0.
  std::uint64_t whole = 0;
  /// Its records are those that match the filter, or else those in the range. Some bars have neither.
  std::string filter;
  std::optional<Range> records;
};

struct Histogram {
  /// "Values", "Lengths", "Sizes", "Shapes", "Along the data", "By file".
  std::string title;
  /// What the bars count: "values", "records", "steps".
  std::string unit;
  /// Whether the bars follow one another on a scale, so that some ticks may be left out.
  bool ordered = true;
  /// False if the counts are scaled up from a sample.
  bool exact = true;
  /// What the bars leave out, or that they are estimates; may be empty.
  std::string caveat;
  std::vector<HistogramBar> bars;
  /// Whether each bar reaches from its tick to the next one's.
  bool binned = false;
};

/// The one that says most of the feature: its values, or the forms or sizes of its bytes. May have no bars.
Histogram mainHistogram(const FeatureProfile& feature);
/// All that have bars, the main one first.
std::vector<Histogram> histogramsOf(const Dataset& dataset, const Profile& profile, const FeatureProfile& feature);

/// What matches the records that hold this value; empty if it is a string of which only the start is known.
std::string valueFilter(Bytes key, const FeatureValue& value);
/// What matches the records that hold a value of this form.
std::string formFilter(Bytes key, const ValueForm& form);

}  // namespace rs
