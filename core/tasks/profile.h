// Profiles every feature over every record.
#pragma once

#include "core/profile/profile.h"
#include "core/tasks/selection.h"

namespace rs {

struct ProfileOutcome {
  Selection data;
  ProfilePtr profile;
};

Result<ProfileOutcome> runProfile(const DataRequest& request, const TaskContext& context);

}  // namespace rs
