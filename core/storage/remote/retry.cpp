#include "core/storage/remote/retry.h"

#include <algorithm>

#include "core/base/hash.h"
#include "core/storage/remote/settings.h"
#include "core/storage/waiting.h"

namespace rs {

bool isPassingFailure(const HttpResponse& response) {
  if (response.breakdown != Breakdown::None) return response.breakdown != Breakdown::Lasting;
  return response.status == 408 || response.status == 429 || (response.status >= 500 && response.status != 501);
}

void ServiceHealth::noteSuccess() {
  const std::scoped_lock lock(mutex_);
  hasAnswered_ = true;
  firstFailure_.reset();
}

std::chrono::steady_clock::duration ServiceHealth::noteFailure() {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  // After a pause longer than any attempt, this is a new outage.
  if (!firstFailure_ || now - lastFailure_ > patience() * 3 / 5) firstFailure_ = now;
  lastFailure_ = now;
  return now - *firstFailure_;
}

bool ServiceHealth::hasAnswered() const {
  const std::scoped_lock lock(mutex_);
  return hasAnswered_;
}

void Retry::noteProgress() {
  health_.noteSuccess();
  failures_ = 0;
  since_ = std::chrono::steady_clock::now();
}

bool Retry::backOff(const HttpResponse& failed, const std::stop_token& stop) {
  using std::chrono::milliseconds;
  if (stop.stop_requested()) return false;
  const auto now = std::chrono::steady_clock::now();
  const auto left = patience() - duration_cast<milliseconds>(std::max(now - since_, health_.noteFailure()));
  ++failures_;
  // A server that was never there is more likely misspelt than down.
  const bool absent = failed.breakdown == Breakdown::Unreachable && !health_.hasAnswered() && failures_ >= 3;
  if (absent || left <= milliseconds(0)) return false;

  const milliseconds longest = std::min(milliseconds(50 << std::min(failures_, 10)), patience() / 8);
  // Jitter keeps parallel ranges from coming back all at once.
  const milliseconds jittered = longest * static_cast<int>(50 + mixBits(now.time_since_epoch().count()) % 51) / 100;
  const milliseconds asked(1000 * std::min<std::uint64_t>(wholeNumber(failed.header("retry-after")).value_or(0), 3600));
  sleepUnlessStopped(std::min(std::max(jittered, std::min(asked, patience() / 5)), left), stop);
  return !stop.stop_requested();
}

}  // namespace rs
