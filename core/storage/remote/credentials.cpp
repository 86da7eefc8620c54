#include "core/storage/remote/credentials.h"

#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "core/base/log.h"

namespace rs {

Result<CredentialsPtr> CredentialKeeper::current(const std::stop_token& stop, const CredentialsPtr& refused) {
  using Clock = std::chrono::system_clock;
  if (!turns_.enter(stop)) return fail("it was stopped");
  const absl::Cleanup leaver = [this] { turns_.leave(); };
  const bool usable = current_ && current_ != refused;
  if (usable && (!current_->expiry || Clock::now() < renewal_)) return current_;

  auto found = find_(stop);
  if (stop.stop_requested()) return fail("it was stopped");
  if (found && found->isAnonymous() && current_ && !current_->isAnonymous())
    found = fail("the credentials from {} ran out and cannot be renewed; sign in again", current_->source);
  if (found && (found->keyId + found->token).find_first_of("\r\n") != std::string::npos)
    found = fail("the credentials from {} hold a line break", found->source);
  if (found) {
    logVerbose("credentials: {}", found->isAnonymous() ? "none" : found->source);
    current_ = std::make_shared<const Credentials>(*std::move(found));
  } else if (!usable || Clock::now() >= *current_->expiry) {
    return fail(found);
  }
  // Early, so that none runs out on its way; but short-lived ones are not to be looked up for every request.
  if (const auto& expiry = current_->expiry)
    renewal_ = *expiry - std::clamp<Clock::duration>((*expiry - Clock::now()) / 2, {}, std::chrono::minutes(5));
  return current_;
}

}  // namespace rs
