// Findings that the user has accepted, record by record. These read records, and block their caller; usable on any
// thread.
#pragma once

#include "core/checks/finding.h"
#include "core/dataset/scan.h"
#include "core/project/project.h"

namespace rs {

using Acceptances = std::map<std::string, Acceptance>;

/// Past this many records, a finding is accepted by its count.
inline constexpr std::uint64_t kMaxAcceptedOneByOne = 100'000;

/// Adds what accepts a finding as it is today; or with `only`, that one record of it.
Status addAcceptance(Acceptances& all, const Finding& finding, const Dataset& dataset, const ScanOptions& options,
                     std::optional<std::uint64_t> only = {});

/// What is new of a finding; nothing if all of it is accepted.
Result<std::optional<Finding>> withoutAccepted(const Finding& finding, const Acceptances& accepted,
                                               const Dataset& dataset, const ScanOptions& options);

}  // namespace rs
