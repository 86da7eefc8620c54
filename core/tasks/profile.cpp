#include "core/tasks/profile.h"

#include "core/profile/profiler.h"

namespace rs {

Result<ProfileOutcome> runProfile(const DataRequest& request, const TaskContext& context) {
  const auto saved = savedScanOf(request, context.stop, Fetches::Nothing);
  if (!saved) return fail(saved);
  if (*saved) {
    if (context.onOpened) context.onOpened(*(*saved)->dataset);
    return selectSaved(request, *saved).map([](const Selection& data) {
      return ProfileOutcome{data, data.scan->analysis.profile};
    });
  }
  std::shared_ptr<Profiler> profiler;
  const auto prepare = [&](const Selection& data) -> Result<AccumulatorPtr> {
    return profiler = std::make_shared<Profiler>(data.readings);
  };
  return selectAndScan(request, {}, {"Profiling", prepare}, context).map([&](const Selection& data) {
    return ProfileOutcome{data, std::make_shared<const Profile>(profiler->profile(*data.dataset))};
  });
}

}  // namespace rs
