#include "tests/support/scratch.h"

#include <cstdlib>
#include <stdexcept>

#include <absl/strings/str_replace.h>
#include <sys/wait.h>

#include "core/base/files.h"
#include "core/base/output.h"

namespace rs::test {
namespace {

std::string shellWord(const std::string& word) {
  return " '" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

}  // namespace

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "recordscope-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error(lastSystemError());
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Scratch::write(const Path& name, Bytes content) const {
  Path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  if (const Status written = writeFile(file, content, Durability::Cache); !written)
    throw std::runtime_error(written.error().message);
  return file;
}

Path fixture(const Path& name) {
  return Path(FIXTURES) / name;
}

std::string tensorFlowPython() {
  const char* const chosen = std::getenv("RECORDSCOPE_TEST_PYTHON");
  return chosen != nullptr ? chosen : "python3";
}

Outcome runProgram(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
  std::vector<std::string> words{PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return runCommand(words, environment);
}

Outcome runCommand(const std::vector<std::string>& words, const std::vector<std::string>& environment) {
  const Scratch scratch;
  std::string command = "/usr/bin/env";
  for (const std::string& setting : environment) command += shellWord(setting);
  for (const std::string& word : words) command += shellWord(word);
  command += " </dev/null >" + shellWord(scratch / "out") + " 2>" + shellWord(scratch / "err");
  const int status = std::system(command.c_str());
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .out = readFile(scratch / "out", UINT64_MAX).value(),
          .err = readFile(scratch / "err", UINT64_MAX).value()};
}

void keepProjectsIn(const Path& folder) {
  static const Path kUsers = userDataFolder();
  setenv("XDG_DATA_HOME", folder.c_str(), 1);
  create_directories(userDataFolder());
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(kUsers, absent)) {
    if (entry.path().filename() != "projects") create_symlink(entry.path(), userDataFolder() / entry.path().filename());
  }
}

}  // namespace rs::test
