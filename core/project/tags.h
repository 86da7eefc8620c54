// From a project's tags to records, and back. Those that read records block their caller; usable on any thread.
#pragma once

#include "core/dataset/scan.h"
#include "core/project/project.h"
#include "core/query/columns.h"

namespace rs {

inline constexpr const char* kTagsColumn = "tags";
inline constexpr std::uint64_t kMaxTaggedAtOnce = 1'000'000;

/// `@tags`, which `tagged("NAME")` tests, and `@notes`.
ComputedColumns tagColumnsOf(const ProjectPtr& project);
/// The project's own columns that parse.
ComputedColumns definedColumnsOf(const Project& project);

struct KnownRecord {
  std::uint64_t number = 0;
  std::uint64_t fingerprint = 0;
};

/// Leaves out damaged records.
Result<std::vector<KnownRecord>> fingerprintRecords(const Dataset& dataset, const RecordSet& records,
                                                    const ScanOptions& options);
/// As `TaggedRecord::seen`.
std::string seenAs(const Dataset& dataset, std::uint64_t record);

struct TagListing {
  std::string name;
  std::string note;
  /// Nothing if no record has that content any more.
  std::optional<std::uint64_t> record;
  std::string seen;
};

/// By name, and then by record. Those that are gone come last, and only if `records` are all.
Result<std::vector<TagListing>> listTags(const Dataset& dataset, const RecordSet& records, const Project& project,
                                         const ScanOptions& options);

}  // namespace rs
