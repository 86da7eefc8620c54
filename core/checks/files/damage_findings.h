// The rules `truncated`, `corrupt-record` and `oversized-block`: damage in words, with what TensorFlow does there.
// Any thread.
#pragma once

#include <vector>

#include "core/checks/finding.h"
#include "core/dataset/dataset.h"

namespace rs {

/// A finding for each place. Past 1,000 places in one file, the rest are one finding.
void addDamageFindings(std::vector<Finding>& findings, const Dataset& dataset, std::size_t shard);

Finding damageFinding(const Dataset& dataset, std::size_t shard, const Damage& damage);

}  // namespace rs
