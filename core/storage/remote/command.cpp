#include "core/storage/remote/command.h"

#include <array>
#include <csignal>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/storage/waiting.h"

namespace rs {
namespace {

/// In a group of its own, so that a stop also ends what a wrapper script started.
std::optional<pid_t> spawnCommand(std::vector<std::string>& words, int output) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? std::optional(child) : std::nullopt;
}

}  // namespace

std::optional<std::string> outputOfCommand(std::vector<std::string> words, const std::stop_token& stop) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::nullopt;
  const absl::Cleanup closer = [&ends] { close(ends[0]); };
  const auto child = spawnCommand(words, ends[1]);
  close(ends[1]);
  if (!child) return std::nullopt;

  std::string output;
  std::array<char, 4096> buffer{};
  ssize_t count = -1;
  while (count != 0 && output.size() < (1 << 20) && awaitReadable(ends[0], stop, std::chrono::minutes(1))) {
    count = read(ends[0], buffer.data(), buffer.size());
    if (count > 0) output.append(buffer.data(), count);
  }
  if (count != 0) kill(-*child, SIGKILL);
  {
    // It may linger after closing its output. It is reaped only afterwards, so that its number is still its own here.
    const std::stop_callback ender(stop, [&child] { kill(-*child, SIGKILL); });
    siginfo_t ended{};
    while (waitid(P_PID, *child, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
  }
  int status = -1;
  waitpid(*child, &status, 0);
  return status == 0 && count == 0 ? std::optional(output) : std::nullopt;
}

}  // namespace rs
