// A profile as `stats --json` prints it. Stateless.
#pragma once

#include "core/base/json_writer.h"
#include "core/profile/profile.h"

namespace rs {

void writeProfile(JsonWriter& json, const Profile& profile);
/// The same into an object that has been begun.
void writeProfileMembers(JsonWriter& json, const Profile& profile);

}  // namespace rs
