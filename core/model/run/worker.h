// A TensorFlow session in a process of its own. One thread at a time; any thread may request the stop.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/child_process.h"
#include "core/model/model.h"
#include "core/model/run/protocol.h"

namespace rs {

/// A stop kills the process. After that, or a crash, the next `load` starts another.
class Worker {
 public:
  /// Does nothing if a live process already holds this model. Refuses one that writes files on loading, unless allowed.
  Status load(const Model& model, const std::stop_token& stop);
  /// Puts the loaded model's variables and tables back as they were saved.
  Status reset(const std::stop_token& stop);
  /// Sorted. Starts a process that holds no model.
  Result<std::vector<std::string>> registeredOps(std::span<const Path> opLibraries, const std::stop_token& stop);
  /// Ends the process.
  void unload();
  /// One or more calls with the same fetches; the reply has the values of each in turn. An error means that the process
  /// is gone. When TensorFlow refuses a call, the reply says so and the session lives.
  Result<protocol::Reply> run(std::span<const protocol::Run> calls, const std::stop_token& stop);

  /// The calls of the model so far.
  [[nodiscard]] std::uint64_t calls() const { return calls_; }
  /// Of the live process, if there is one.
  [[nodiscard]] std::optional<int> processId() const;

 private:
  Status start(std::span<const Path> opLibraries, const std::stop_token& stop);
  Status restore(const Model& checkpoint, const std::stop_token& stop);
  Status restoreWeights(const Model& model, const std::stop_token& stop);
  Status fillTables(const Model& model, const std::stop_token& stop);
  /// Asks for a step of loading `subject`.
  Status demand(Bytes request, const Path& subject, const std::stop_token& stop);
  Result<protocol::Reply> ask(Bytes request, const std::stop_token& stop);

  std::unique_ptr<ChildProcess> process_;
  std::optional<Model> loaded_;
  std::uint64_t calls_ = 0;
};

}  // namespace rs
