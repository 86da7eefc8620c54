// A program that we have started, and a connection to it on its descriptor 3. Each message starts with its 64-bit size.
// One thread at a time, not always the one that started it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace rs {

class ChildProcess {
 public:
  using Seconds = std::chrono::seconds;
  static constexpr int kSocket = 3;

  /// The program is looked for on PATH unless it has a slash. `title` names it in errors: "the TensorFlow worker".
  static Result<std::unique_ptr<ChildProcess>> start(std::vector<std::string> arguments, std::string title);

  ChildProcess() = default;
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills the process, and any that it started.
  ~ChildProcess();

  /// Sends a whole message, unless it is empty, and returns the content of the next one that comes. Fails if the
  /// process is silent for longer than `patience`. After an error the process is gone.
  Result<std::string> exchange(Bytes message, const std::stop_token& stop, std::optional<Seconds> patience = {});

  [[nodiscard]] bool alive() const;
  [[nodiscard]] int id() const { return id_; }

 private:
  /// These are false once the connection has closed.
  bool sendAll(Bytes bytes);
  bool receiveAll(std::string& bytes, std::size_t size);
  bool awaitSocket(short events);
  /// False when there is no more for now.
  bool readLog();
  /// Kills the process if it still runs, and returns its wait status.
  int reap();
  std::string causeOfEnd();

  std::string title_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  int id_ = 0;
  int socket_ = -1;
  /// Its stdout and stderr, where TensorFlow logs. The end is kept to explain a crash.
  int log_ = -1;
  std::string logEnd_;
};

}  // namespace rs
