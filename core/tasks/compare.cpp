#include "core/tasks/compare.h"

namespace rs {

Result<CompareOutcome> runCompare(const CompareRequest& request, const TaskContext& context) {
  CompareOutcome outcome;
  std::array<std::unique_ptr<FingerprintSorter>, 2> fingerprints;
  for (const std::size_t place : {0, 1}) {
    const DataRequest& wanted = request.sides[place];
    const auto saved = savedScanOf(wanted, context.stop, Fetches::Nothing, &fingerprints[place]);
    if (!saved) return fail(saved);
    auto side = *saved && wanted.split.empty() ? selectSaved(wanted, *saved) : selectRecords(wanted, {}, context);
    if (!side) return fail(side);
    outcome.sides[place] = std::move(*side);
  }
  const auto compared = [&](std::size_t place) {
    const Selection& side = outcome.sides[place];
    if (!side.scan) return ComparedSide{*side.dataset, side.records, side.readings};
    return ComparedSide{*side.dataset, side.records, side.readings, side.scan->analysis.profile,
                        fingerprints[place].get()};
  };
  auto comparison = compareDatasets(compared(0), compared(1), context.scanning("Comparing"));
  if (!comparison) return fail(comparison);
  outcome.comparison = std::move(*comparison);
  outcome.silenced = dropSilenced(outcome.comparison.findings, request.silences);
  return outcome;
}

}  // namespace rs
