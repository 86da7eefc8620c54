// Maps the user's function over records, and groups what it raises by cause. Blocks its caller; usable on any thread.
#pragma once

#include "core/checks/finding.h"
#include "core/checks/user_code/user_function.h"
#include "core/dataset/scan.h"

namespace rs {

struct FunctionRun {
  /// `spec-mismatch` for each cause, `not-finite` for each output with a NaN, and `not-judged` if it ended early.
  Findings findings;
  /// The sound records that were run, and those of them that raised.
  std::uint64_t records = 0;
  std::uint64_t failed = 0;
  /// The verdict in a sentence or two. Printable, as is the end of what the code printed.
  std::string summary;
  std::string printed;
};

/// With `batch` above 1, results must also stack. Fails if the code does not load, crashes or hangs, and after a stop.
Result<FunctionRun> runFunction(const Dataset& dataset, const RecordSet& records, UserFunction& function,
                                std::size_t batch, const ScanOptions& options);

}  // namespace rs
