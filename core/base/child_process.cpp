#include "core/base/child_process.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/log.h"
#include "core/base/text.h"

namespace rs {
namespace {

constexpr std::size_t kLogKept = 4096;
constexpr std::size_t kLogShown = 400;
constexpr std::uint64_t kMaxReplySize = std::uint64_t{4} << 30;

/// Returns 0 or an errno.
int spawnChild(std::vector<std::string>& words, int socket, int log, int& id) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, log, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket, ChildProcess::kSocket);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, ChildProcess::kSocket + 1);
  // In a group of its own, the process misses the terminal's Ctrl+C, and the kernel hangs it up if it is left stopped.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error = posix_spawnp(&id, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

bool worthRetrying() {
  return errno == EAGAIN || errno == EINTR;
}

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(std::vector<std::string> arguments, std::string title) {
  logVerbose("starting {}", fmt::join(arguments, " "));
  auto process = std::make_unique<ChildProcess>();
  process->title_ = std::move(title);
  std::array<int, 2> socket{-1, -1};
  std::array<int, 2> log{-1, -1};
  const bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, socket.data()) == 0 &&
                         pipe2(log.data(), O_CLOEXEC) == 0 && fcntl(log[0], F_SETFL, O_NONBLOCK) == 0;
  const int error = connected ? spawnChild(arguments, socket[1], log[1], process->id_) : errno;
  process->socket_ = socket[0];
  process->log_ = log[0];
  close(socket[1]);
  close(log[1]);
  if (error != 0) return fail("cannot start {}: {}", arguments[0], std::generic_category().message(error));
  return process;
}

ChildProcess::~ChildProcess() {
  reap();
  close(socket_);
  close(log_);
}

Result<std::string> ChildProcess::exchange(Bytes message, const std::stop_token& stop,
                                           std::optional<Seconds> patience) {
  if (!message.empty()) logEnd_.clear();
  deadline_ = patience ? std::optional(std::chrono::steady_clock::now() + *patience) : std::nullopt;
  std::string answer;
  std::uint64_t size = 0;
  bool answered = false;
  {
    // Ends before the process is reaped, so the id cannot be another's.
    const std::stop_callback killer(stop, [this] { kill(-id_, SIGKILL); });
    if (sendAll(message) && receiveAll(answer, sizeof size)) {
      size = load<std::uint64_t>(answer.data());
      answered = size <= kMaxReplySize && receiveAll(answer, size);
    }
  }
  if (stop.stop_requested()) {
    reap();
    return fail("cancelled");
  }
  if (answered) return answer;
  if (deadline_ && std::chrono::steady_clock::now() >= *deadline_) {
    reap();
    return tl::unexpected(
        Error{fmt::format("{} made no progress for {}, and was stopped", title_, counted(patience->count(), "second")),
              Remedy::WaitLonger});
  }
  if (size <= kMaxReplySize) return fail("{} {}", title_, causeOfEnd());
  reap();
  return fail("the outputs of one batch are {}; the limit is {}", roughSize(size), roughSize(kMaxReplySize));
}

bool ChildProcess::alive() const {
  siginfo_t ended{};
  return id_ != 0 && waitid(P_PID, static_cast<id_t>(id_), &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
         ended.si_pid == 0;
}

bool ChildProcess::sendAll(Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    } else if (!worthRetrying() || !awaitSocket(POLLOUT)) {
      return false;
    }
  }
  return true;
}

bool ChildProcess::receiveAll(std::string& bytes, std::size_t size) {
  bytes.resize(size);
  for (std::size_t done = 0; done < size;) {
    const ssize_t received = recv(socket_, bytes.data() + done, size - done, MSG_DONTWAIT);
    if (received > 0) {
      done += static_cast<std::size_t>(received);
    } else if (received == 0 || !worthRetrying() || !awaitSocket(POLLIN)) {
      return false;
    }
  }
  return true;
}

bool ChildProcess::awaitSocket(short events) {
  std::array<pollfd, 2> watched{{{.fd = socket_, .events = events}, {.fd = log_, .events = POLLIN}}};
  while (watched[0].revents == 0) {
    if (deadline_ && std::chrono::steady_clock::now() >= *deadline_) return false;
    constexpr int kMillisecondsBetweenLooks = 100;
    if (poll(watched.data(), watched.size(), deadline_ ? kMillisecondsBetweenLooks : -1) < 0) return errno == EINTR;
    // A full pipe would block the process. A closed one is no longer watched.
    if (watched[1].revents != 0 && !readLog()) watched[1].fd = -1;
  }
  return true;
}

bool ChildProcess::readLog() {
  std::array<char, kLogKept> text{};
  const ssize_t size = read(log_, text.data(), text.size());
  if (size <= 0) return false;
  logEnd_.append(text.data(), static_cast<std::size_t>(size));
  if (logEnd_.size() > kLogKept) logEnd_.erase(0, logEnd_.size() - kLogKept);
  return true;
}

int ChildProcess::reap() {
  int status = 0;
  if (const int id = std::exchange(id_, 0); id != 0) {
    kill(-id, SIGKILL);
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
  }
  return status;
}

std::string ChildProcess::causeOfEnd() {
  const int status = reap();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) return "was killed, perhaps for lack of memory";
  std::string cause = WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                                          : fmt::format("ended with status {}", WEXITSTATUS(status));
  while (readLog()) {
  }
  absl::StripAsciiWhitespace(&logEnd_);
  if (logEnd_.empty()) return cause;
  return fmt::format("{}; its last words were: {}", cause,
                     printable(logEnd_.substr(logEnd_.rfind('\n') + 1), kLogShown));
}

}  // namespace rs
