// Top values, percentiles and a histogram, from counted values. Stateless.
#pragma once

#include <vector>

#include "core/profile/profile.h"

namespace rs {

/// Unless `exact`, `values` are a sample of the `count` that there are, and counts are scaled up.
ValueSummary summaryOfValues(std::vector<CountedValue> values, std::uint64_t count, bool exact,
                             const NumberSummary& numbers);

/// The least of 1, 2 or 5 times a power of ten that is at least `width`.
double roundWidth(double width);

}  // namespace rs
