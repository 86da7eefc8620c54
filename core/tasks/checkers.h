// The checks that share one pass over the records.
#pragma once

#include "core/checks/dry_run/preflight.h"
#include "core/tasks/check.h"

namespace rs {

struct Checkers {
  /// Selects the request's records, and feeds them to the checks that it asks for.
  Result<Selection> scan(const CheckRequest& request, const TaskContext& context);

  /// If there are any, as `keepingFilesApart` takes them.
  std::vector<std::uint64_t> salts;
  std::optional<Analyzer> analyzer;
  std::optional<DryRunner> spec;
  std::optional<Preflight> model;

 private:
  Result<AccumulatorPtr> prepare(const CheckRequest& request, const Selection& data);
};

}  // namespace rs
