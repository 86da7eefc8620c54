// Changes that have one right answer, for the records of a finding.
#pragma once

#include "core/checks/finding.h"
#include "core/profile/profile.h"
#include "core/repair/draft.h"

namespace rs {

/// False if the record cannot be mended. Usable on several threads at once.
using Mend = std::function<bool(Draft&)>;

/// One that keeps no reference to its arguments. For a rule with no mend, it is always false.
Mend mendFor(const Finding& finding, const Profile& profile, const Readings& readings,
             std::span<const Example> samples);
/// For the boxes that have an edge at `key`.
Mend boxMend(const std::string& key, const Readings& readings, std::span<const Example> samples);

}  // namespace rs
