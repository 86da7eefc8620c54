// Servers on loopback, and an environment in which nothing else can be reached.
#pragma once

#include <cstdio>
#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/storage/address.h"
#include "core/storage/remote/disk_blocks.h"
#include "core/storage/remote/remote_file_system.h"
#include "tests/support/scratch.h"
#include "tests/support/waiting.h"

namespace rs::test {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;
using Json = nlohmann::json;

/// A script of this folder, which prints its address and ends with its input.
class ScriptServer {
 public:
  struct Served {
    std::uint64_t requests = 0;
    std::uint64_t sent = 0;
    std::uint64_t connections = 0;
    std::vector<std::string> log;
  };

  ScriptServer(const std::string& script, std::string first, std::string second) {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO})
      posix_spawn_file_actions_adddup2(&actions, ends[1], standard);
    std::string python = "/usr/bin/python3";
    std::string path = fixture("../storage") / script;
    const std::array<char*, 5> arguments{python.data(), path.data(), first.data(), second.data(), nullptr};
    EXPECT_EQ(posix_spawn(&child_, python.c_str(), &actions, nullptr, arguments.data(), environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    url = readLine();
    if (url.empty()) throw std::runtime_error(script + " did not start");
  }
  ScriptServer(const ScriptServer&) = delete;
  ScriptServer& operator=(const ScriptServer&) = delete;
  ~ScriptServer() {
    close(socket_);
    waitpid(child_, nullptr, 0);
  }

  /// What was served since the last call, after which `settings` apply.
  Served take(const Json& settings = Json::object()) {
    const std::string line = settings.dump() + "\n";
    send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
    const Json counts = Json::parse(readLine());
    return {counts["requests"], counts["sent"], counts["connections"], counts["log"]};
  }

  std::string url;

 private:
  [[nodiscard]] std::string readLine() const {
    std::string line;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; !line.ends_with('\n') && (count = read(socket_, buffer.data(), buffer.size())) > 0;)
      line.append(buffer.data(), count);
    return line.substr(0, line.find('\n'));
  }

  pid_t child_ = 0;
  int socket_ = -1;
};

inline std::string noise(std::size_t size) {
  std::mt19937_64 random(size);
  std::string bytes;
  while (bytes.size() < size) appendRaw(bytes, random());
  bytes.resize(size);
  return bytes;
}

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

template <class T>
Error errorOf(const Result<T>& result) {
  return result ? Error{"it succeeded"} : result.error();
}

class RemoteTest : public testing::Test {
 protected:
  RemoteTest() {
    for (char** entry = environ; *entry != nullptr; ++entry) saved_.emplace_back(*entry);
    clearenv();
    // The real aws and gcloud are out of reach, and so is every cloud.
    set("PATH", home / "bin");
    set("HOME", home.path());
    set("TMPDIR", home.path());
    set("RECORDSCOPE_RETRY_SECONDS", "10");
    useEndpoint("file:///no-server");
  }
  ~RemoteTest() override {
    clearenv();
    for (const std::string& entry : saved_) set(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  }

  static void set(const std::string& name, const std::string& value) { setenv(name.c_str(), value.c_str(), 1); }
  static void useEndpoint(const std::string& url) {
    for (const char* name : {"STORAGE_EMULATOR_HOST", "AWS_ENDPOINT_URL", "CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE"})
      set(name, url);
  }

  /// Serves `files` as the bucket `data`.
  void serve(const Json& options = Json::object()) {
    server.emplace("bucket.py", files.path(), options.dump());
    useEndpoint(server->url);
    renew();
  }
  void renew() { remote = makeRemoteFileSystem(); }

  void addCommand(const std::string& name, const std::string& script) const {
    permissions(home.write("bin/" + name, "#!/bin/sh\n" + script), std::filesystem::perms::owner_all);
  }

  [[nodiscard]] Result<std::string> read(const Path& path, Range bytes = {0, UINT64_MAX},
                                         const std::stop_token& stop = {}) const {
    if (const auto status = remote->stat(path, stop); !status) return fail(status);
    const FilePtr file = must(remote->open(path));
    std::string content(std::min(bytes.end, file->size()) - bytes.begin, '\0');
    return file->read(bytes.begin, content, stop).map([&] { return std::move(content); });
  }

  Scratch home;
  Scratch files;
  std::optional<ScriptServer> server;
  FileSystemPtr remote;

 private:
  std::vector<std::string> saved_;
};

/// For what holds for both clouds.
class BucketTest : public RemoteTest, public testing::WithParamInterface<const char*> {
 protected:
  [[nodiscard]] static std::string at(const std::string& key) { return std::string(GetParam()) + "://data/" + key; }
};

#define RS_FOR_BOTH_CLOUDS(suite)                                \
  using suite = BucketTest;                                      \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("gs", "s3"), \
                           [](const auto& test) { return std::string(test.param); })

}  // namespace rs::test
