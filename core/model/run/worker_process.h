// A running recordscope-worker and the connection to it. One thread at a time, not always the one that started it.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace rs {

class WorkerProcess {
 public:
  static Result<std::unique_ptr<WorkerProcess>> start();

  WorkerProcess() = default;
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  /// Kills the process.
  ~WorkerProcess();

  /// Sends a whole message and returns the content of the answer. After an error the process is gone.
  Result<std::string> exchange(Bytes message, const std::stop_token& stop);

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

  int id_ = 0;
  int socket_ = -1;
  /// The worker's stdout and stderr, where TensorFlow logs. The end is kept to explain a crash.
  int log_ = -1;
  std::string logEnd_;
};

}  // namespace rs
