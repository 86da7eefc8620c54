// One model in TensorFlow, kept until the process ends. Belongs to the worker's main thread.
#pragma once

#include <memory>
#include <string>

#include "app/worker/api.h"
#include "core/model/run/protocol.h"

namespace rs::worker {

/// TensorFlow's refusals come back as replies; what would crash it throws BadRequest.
class Session {
 public:
  explicit Session(const std::string& library) : api_(library) {}

  protocol::Reply addOps(const std::string& library);
  [[nodiscard]] protocol::Reply listOps() const;
  protocol::Reply importGraph(const std::string& definition);
  protocol::Reply load(const protocol::Load& request);
  /// Runs them concurrently. The reply is the first error, or else has the values of all.
  protocol::Reply run(const std::vector<protocol::Run>& requests) const;

 private:
  template <class Handle>
  using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

  [[nodiscard]] TfOperation* operationNamed(const std::string& name) const;
  [[nodiscard]] TfOutput tensorNamed(const std::string& name) const;
  [[nodiscard]] Owned<TfTensor> toTensor(const protocol::Feed& feed) const;
  [[nodiscard]] Array toArray(const TfTensor* tensor, const std::string& name) const;
  [[nodiscard]] protocol::Reply runOne(const protocol::Run& request) const;
  [[nodiscard]] protocol::Reply statusReply() const { return replyOf(status_.get()); }
  [[nodiscard]] protocol::Reply replyOf(const TfStatus* status) const;

  Api api_;
  Owned<TfStatus> status_{api_.newStatus(), api_.deleteStatus};
  TfGraph* graph_ = nullptr;
  TfSession* session_ = nullptr;
};

}  // namespace rs::worker
