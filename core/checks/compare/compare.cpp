#include "core/checks/compare/compare.h"

#include <algorithm>

#include "core/checks/analysis/analysis.h"
#include "core/checks/compare/drift.h"
#include "core/checks/compare/leaks.h"

namespace rs {
namespace {

Result<ProfilePtr> profileOfSide(const ComparedSide& side, const ScanOptions& options, double from, double share,
                                 std::shared_ptr<RecordWatcher> watcher) {
  ScanOptions scanning = options;
  if (options.onProgress) scanning.onProgress = [&](double done) { options.onProgress(from + done * share); };
  auto profile = profileRecords(side.dataset, side.records, side.readings, scanning, std::move(watcher));
  if (!profile) return fail(profile);
  if (options.stop.stop_requested()) return fail("stopped before every record was compared");
  if (profile->records == profile->damaged)
    return fail("{} has no undamaged record to compare", fmt::join(side.dataset.fileList().names, ", "));
  return std::make_shared<const Profile>(std::move(*profile));
}

}  // namespace

Result<Comparison> compareDatasets(const ComparedSide& first, const ComparedSide& second, const ScanOptions& options) {
  const double share =
      static_cast<double>(first.records.size()) / static_cast<double>(first.records.size() + second.records.size() + 1);
  LeakFinder leaks;
  const auto before = profileOfSide(first, options, 0, share, leaks.watcher(first.dataset, false));
  if (!before) return fail(before);
  const auto after = profileOfSide(second, options, share, 1 - share, leaks.watcher(second.dataset, true));
  if (!after) return fail(after);

  Comparison comparison{*before, *after};
  if (const Status matched = leaks.report(comparison, options.stop); !matched) return fail(matched);
  if (options.stop.stop_requested()) return fail("stopped before every record was compared");
  if ((*before)->examples == 0 || (*after)->examples == 0)
    comparison.findings.push_back(
        {.rule = Rule::NotJudged,
         .message = "A dataset holds no Examples, so no features were compared; only whole records were.",
         .fix = "Compare their contents with the message that they were written with."});
  std::ranges::move(driftFindings(**before, **after), std::back_inserter(comparison.findings));
  sortBySeverity(comparison.findings);
  return comparison;
}

}  // namespace rs
