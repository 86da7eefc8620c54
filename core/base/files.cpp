#include "core/base/files.h"

#include <cstdlib>
#include <fstream>
#include <system_error>

#include <utf8.h>

#include "core/base/text.h"

namespace rs {
namespace {

Path xdgFolder(const char* variable, const char* belowHome) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && chosen[0] == '/') return Path(chosen) / "recordscope";
  const char* home = std::getenv("HOME");
  return Path(home != nullptr ? home : "/nonexistent") / belowHome / "recordscope";
}

/// Programs are in PREFIX/bin or PREFIX/libexec/recordscope.
Path installPrefix() {
  std::error_code ignored;
  const Path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  return folder.filename() == "recordscope" ? folder.parent_path().parent_path() : folder.parent_path();
}

}  // namespace

Path cacheFolder() {
  return xdgFolder("XDG_CACHE_HOME", ".cache");
}

Path userDataFolder() {
  return xdgFolder("XDG_DATA_HOME", ".local/share");
}

Path helperProgram(std::string_view name) {
  return installPrefix() / "libexec/recordscope" / name;
}

Path bundledFile(std::string_view name) {
  return installPrefix() / "share/recordscope" / name;
}

std::string lastSystemError() {
  return std::generic_category().message(errno);
}

Result<std::string> readFile(const Path& path, std::uint64_t limit) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (error) return fail("cannot read {}: {}", path.string(), error.message());
  if (size > limit) return fail("{} is {}; the limit is {}", path.string(), roughSize(size), roughSize(limit));
  std::string content(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(content.data(), static_cast<std::streamsize>(size))) {
    return fail("cannot read {}: {}", path.string(), lastSystemError());
  }
  return content;
}

Result<std::string> readTextFile(const Path& path, std::uint64_t limit) {
  return readFile(path, limit).and_then([&](std::string content) { return asText(std::move(content), path); });
}

Result<std::string> asText(std::string content, const Path& path) {
  if (!utf8::is_valid(content.begin(), content.end()) || content.find('\0') != std::string::npos)
    return fail("{} is not UTF-8 text; save it as UTF-8", path.string());
  return utf8::starts_with_bom(content.begin(), content.end()) ? content.substr(3) : std::move(content);
}

}  // namespace rs
