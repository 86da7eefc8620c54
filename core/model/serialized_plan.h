// How to call a signature that takes serialized Examples. Stateless.
#pragma once

#include "core/model/batch_runner.h"

namespace rs {

/// Fails if the signature takes something else, or has no outputs that can be shown.
Result<CallPlan> planSerializedCalls(const Signature& signature);

}  // namespace rs
