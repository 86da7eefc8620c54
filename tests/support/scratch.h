// Real files for tests.
#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"

namespace rs::test {

/// A temporary folder, removed with everything in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }
  /// Writes a file, making its folders, and returns its path.
  Path write(const Path& name, Bytes content) const;  // NOLINT(modernize-use-nodiscard): the path is a convenience

 private:
  Path path_;
};

/// Makes `folder` the data folder of the programs under test, with links to the user's TensorFlow in it.
void keepProjectsIn(const Path& folder);

/// A path under tests/fixtures.
Path fixture(const Path& name);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the built `recordscope`. Entries of `environment` are "NAME=value".
Outcome runProgram(const std::vector<std::string>& arguments, const std::vector<std::string>& environment = {});
/// The same for any program, which is the first of `words`.
Outcome runCommand(const std::vector<std::string>& words, const std::vector<std::string>& environment = {});

/// A Python that has TensorFlow: the one in RECORDSCOPE_TEST_PYTHON, which packaging/test sets, or else python3.
std::string tensorFlowPython();

}  // namespace rs::test
