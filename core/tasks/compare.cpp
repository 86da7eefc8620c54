#include "core/tasks/compare.h"

namespace rs {

Result<CompareOutcome> runCompare(const CompareRequest& request, const TaskContext& context) {
  CompareOutcome outcome;
  for (const std::size_t place : {0, 1}) {
    auto side = selectRecords(request.sides[place], {}, context);
    if (!side) return fail(side);
    outcome.sides[place] = std::move(*side);
  }
  const auto compared = [](const Selection& side) { return ComparedSide{*side.dataset, side.records, side.readings}; };
  auto comparison =
      compareDatasets(compared(outcome.sides[0]), compared(outcome.sides[1]), context.scanning("Comparing"));
  if (!comparison) return fail(comparison);
  outcome.comparison = std::move(*comparison);
  outcome.silenced = dropSilenced(outcome.comparison.findings, request.silences);
  return outcome;
}

}  // namespace rs
