#include "core/tasks/profile.h"

#include "core/profile/profiler.h"

namespace rs {

Result<Profile> runProfile(const DataRequest& request, const TaskContext& context) {
  std::shared_ptr<Profiler> profiler;
  const auto prepare = [&](const Selection& data) -> Result<AccumulatorPtr> {
    return profiler = std::make_shared<Profiler>(data.readings);
  };
  return selectAndScan(request, {}, {"Profiling", prepare}, context).map([&](const Selection& data) {
    return profiler->profile(*data.dataset);
  });
}

}  // namespace rs
