// The user's credentials for a cloud, found once and renewed when they run out. Usable on any thread.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "core/base/result.h"
#include "core/storage/waiting.h"

namespace rs {

struct Credentials {
  /// Where they are from, in words that may be shown. Empty if there are none.
  std::string source;
  std::string keyId;
  std::string secret;
  std::string token;
  std::optional<std::chrono::system_clock::time_point> expiry;

  [[nodiscard]] bool isAnonymous() const { return source.empty(); }
};

using CredentialsPtr = std::shared_ptr<const Credentials>;

Result<Credentials> findAwsCredentials(const std::stop_token& stop);
Result<Credentials> findGoogleCredentials(const std::stop_token& stop);
/// A setting of the chosen profile in AWS's files, such as "region".
std::string awsProfileSetting(const std::string& name);

class CredentialKeeper {
 public:
  using Finder = std::function<Result<Credentials>(const std::stop_token&)>;
  explicit CredentialKeeper(Finder find) : find_(std::move(find)) {}

  /// If they are still those that a server has `refused`, they are looked up again.
  Result<CredentialsPtr> current(const std::stop_token& stop, const CredentialsPtr& refused = nullptr);

 private:
  Finder find_;
  Turns turns_;
  CredentialsPtr current_;
  std::chrono::system_clock::time_point renewal_;
};

}  // namespace rs
