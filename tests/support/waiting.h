// Waits on conditions that no signal announces.
#pragma once

#include <functional>

namespace rs::test {

/// Fails the test if `condition` does not hold within a minute.
void waitUntil(const std::function<bool()>& condition);

/// Whether this process has sent a worker bytes that it has not read. For a stopped worker, that means a call is
/// waiting on it.
bool workerHasUnreadRequest();

}  // namespace rs::test
