#include "core/model/run/library.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <vector>

#include <absl/strings/str_split.h>
#include <linux/limits.h>

namespace rs {
namespace {

constexpr const char* kLibraryVariable = "RECORDSCOPE_LIBTENSORFLOW";

/// Prints where the package is without importing it, and with the current folder off the module path.
constexpr const char* kAskPython =
    "timeout 10 python3 -c 'import sys; sys.path = [p for p in sys.path if p]; import importlib.util as u; "
    "sys.stdout.write(u.find_spec(\"tensorflow\").submodule_search_locations[0])' </dev/null 2>/dev/null";

/// The library finds its own dependencies relative to its real path, not to a link.
std::optional<Path> firstLibraryIn(const std::vector<Path>& folders) {
  for (const Path& folder : folders) {
    for (const char* name : {"libtensorflow.so.2", "libtensorflow.so", "libtensorflow_cc.so.2"}) {
      std::error_code error;
      if (Path real = std::filesystem::canonical(folder / name, error); !error) return real;
    }
  }
  return std::nullopt;
}

/// Where packaging/install-tensorflow puts it. An interrupted install may lack the library's dependencies.
std::vector<Path> ourLibraryFolders() {
  if (std::error_code ignored; exists(userDataFolder() / "conda.unfinished", ignored))
    return {userDataFolder() / "wheel"};
  return {userDataFolder() / "conda/lib", userDataFolder() / "wheel"};
}

std::vector<Path> systemLibraryFolders() {
  std::vector<Path> folders;
  if (const char* listed = std::getenv("LD_LIBRARY_PATH")) {
    for (const absl::string_view folder : absl::StrSplit(listed, ':', absl::SkipEmpty()))
      folders.emplace_back(folder.begin(), folder.end());
  }
  folders.insert(folders.end(), {"/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu",
                                 "/usr/lib64", "/usr/lib"});
  return folders;
}

std::vector<Path> pythonLibraryFolders() {
  std::FILE* python = popen(kAskPython, "re");
  if (python == nullptr) return {};
  std::array<char, PATH_MAX> answer{};
  const std::size_t size = std::fread(answer.data(), 1, answer.size(), python);
  if (pclose(python) != 0 || size == 0) return {};
  return {Path(std::string(answer.data(), size))};
}

}  // namespace

Result<Path> findTensorFlow() {
  if (const char* chosen = std::getenv(kLibraryVariable); chosen != nullptr && chosen[0] != '\0') {
    std::error_code error;
    Path real = std::filesystem::canonical(chosen, error);
    if (!error) return real;
    return fail("{} names {}, which cannot be read: {}; set it to a libtensorflow.so, or unset it", kLibraryVariable,
                chosen, error.message());
  }
  for (const auto folders : {ourLibraryFolders, systemLibraryFolders, pythonLibraryFolders}) {
    if (const auto library = firstLibraryIn(folders())) return *library;
  }
  return tl::unexpected(
      Error{fmt::format("running a model needs TensorFlow's C library, and none was found; run `recordscope setup`, "
                        "or `pip install tensorflow-cpu`, or set {} to a libtensorflow.so",
                        kLibraryVariable),
            Remedy::InstallTensorFlow});
}

}  // namespace rs
