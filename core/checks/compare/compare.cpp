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
  auto profile = side.profile ? *side.profile
                              : profileRecords(side.dataset, side.records, side.readings, scanning, std::move(watcher));
  if (!profile) return fail(profile);
  if (options.stop.stop_requested()) return fail("stopped before every record was compared");
  if (profile->records == profile->damaged)
    return fail("{} has no undamaged record to compare", fmt::join(side.dataset.fileList().names, ", "));
  return std::make_shared<const Profile>(std::move(*profile));
}

bool lacksFingerprints(const ComparedSide& side) {
  return side.profile && side.fingerprints == nullptr;
}

std::optional<Finding> unjudgedLeaks(const ComparedSide& first, const ComparedSide& second, const Profile& profile) {
  if (lacksFingerprints(first) || lacksFingerprints(second))
    return Finding{.rule = Rule::NotJudged,
                   .message = "Leaks were not judged, since a scan has none of its own fingerprints beside it.",
                   .fix = "Make both with `recordscope scan --fingerprints`, or compare the datasets themselves."};
  const auto holdsPictures = [&](const FeatureProfile& feature) { return second.readings.holdsPictures(feature.key); };
  if ((!first.profile && !second.profile) || std::ranges::none_of(profile.features, holdsPictures)) return std::nullopt;
  return Finding{.rule = Rule::NotJudged,
                 .message = "Only whole records were judged for leaks, and not pictures that lie in different records.",
                 .fix = "Compare the datasets themselves for those."};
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
  if (first.fingerprints != nullptr) leaks.addRecords(*first.fingerprints, false);
  if (second.fingerprints != nullptr) leaks.addRecords(*second.fingerprints, true);
  comparison.leaksJudged = !lacksFingerprints(first) && !lacksFingerprints(second);
  if (auto unjudged = unjudgedLeaks(first, second, **after)) comparison.findings.push_back(std::move(*unjudged));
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
