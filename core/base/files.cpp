#include "core/base/files.h"

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

#include <unistd.h>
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

Path temporaryBeside(const Path& path) {
  static std::atomic<unsigned> serial;
  return path.parent_path() / fmt::format(".recordscope-{}-{}.partial", getpid(), serial++);
}

tl::unexpected<Error> writeFailure(const Path& path) {
  return fail("cannot write {}: {}", path.string(), lastSystemError());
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
  auto text = readFile(path, limit);
  if (!text) return text;
  if (!utf8::is_valid(text->begin(), text->end()) || text->find('\0') != std::string::npos)
    return fail("{} is not UTF-8 text; save it as UTF-8", path.string());
  return utf8::starts_with_bom(text->begin(), text->end()) ? text->substr(3) : *text;
}

Status writeFile(const Path& path, Bytes content) {
  const auto file = OutputFile::create(path);
  if (!file) return fail(file);
  return (*file)->write(content).and_then([&] { return (*file)->commit(); });
}

Result<std::unique_ptr<OutputFile>> OutputFile::create(const Path& path) {
  std::error_code ignored;
  if (const auto status = std::filesystem::status(path, ignored); exists(status) && !is_regular_file(status)) {
    return fail("cannot write {}: it is not a regular file", path.string());
  }
  Path temporary = temporaryBeside(path);
  std::FILE* file = std::fopen(temporary.c_str(), "wbxe");
  if (file == nullptr) return writeFailure(path);
  // What was private stays so.
  if (const auto before = std::filesystem::status(path, ignored); exists(before))
    permissions(temporary, before.permissions(), ignored);
  return std::make_unique<OutputFile>(path, std::move(temporary), file);
}

OutputFile::OutputFile(Path path, Path temporary, std::FILE* file)
    : path_(std::move(path)), temporary_(std::move(temporary)), file_(file) {}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::remove(temporary_.c_str());
}

Status OutputFile::write(Bytes bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) return writeFailure(path_);
  return {};
}

Status OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) return writeFailure(path_);
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) return writeFailure(path_);
  return {};
}

Result<std::unique_ptr<OutputFolder>> OutputFolder::create(const Path& path) {
  std::error_code error;
  const Path whole = weakly_canonical(absolute(path, error) / "", error).lexically_normal();
  Path named = whole.has_filename() ? whole : whole.parent_path();
  if (exists(named, error) && !(is_directory(named, error) && is_empty(named, error)))
    return fail("{} exists and is not an empty folder; name a new one", path.string());
  Path temporary = temporaryBeside(named);
  if (!create_directory(temporary, error)) return fail("cannot write {}: {}", path.string(), error.message());
  return std::make_unique<OutputFolder>(std::move(named), std::move(temporary));
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  remove_all(temporary_, ignored);
}

Status OutputFolder::commit() {
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) return writeFailure(path_);
  return {};
}

}  // namespace rs
