// When to ask again, and when to give up.
#pragma once

#include <chrono>
#include <mutex>

#include "core/storage/remote/http.h"

namespace rs {

bool isPassingFailure(const HttpResponse& response);

/// How one service has fared. Its requests share this, so that they give up together. Usable on any thread.
class ServiceHealth {
 public:
  void noteSuccess();
  /// Returns how long there have been only failures.
  std::chrono::steady_clock::duration noteFailure();
  [[nodiscard]] bool hasAnswered() const;

 private:
  mutable std::mutex mutex_;
  bool hasAnswered_ = false;
  std::optional<std::chrono::steady_clock::time_point> firstFailure_;
  std::chrono::steady_clock::time_point lastFailure_;
};

/// The attempts at one request.
class Retry {
 public:
  explicit Retry(ServiceHealth& health) : health_(health) {}

  /// Bytes came, so patience starts anew.
  void noteProgress();
  /// Waits before the next attempt. False if there is to be none.
  [[nodiscard]] bool backOff(const HttpResponse& failed, const std::stop_token& stop);

 private:
  ServiceHealth& health_;
  int failures_ = 0;
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
};

}  // namespace rs
