#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/processor.h"
#include "core/storage/file_system.h"
#include "core/storage/page_guard.h"

namespace rs {
namespace {

FileVersion versionIn(const struct stat& status) {
  const auto nanoseconds = [](const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
  return {.device = status.st_dev,
          .inode = status.st_ino,
          .size = static_cast<std::uint64_t>(status.st_size),
          .modifiedNs = nanoseconds(status.st_mtim),
          .changedNs = nanoseconds(status.st_ctim)};
}

tl::unexpected<Error> readFailure(const Path& path) {
  return fail("cannot read {}: {}", path.string(), lastSystemError());
}

/// If the file shrinks or its disk fails, the page guard puts zeros in place of the lost pages.
class MappedFile final : public RandomAccessFile {
 public:
  MappedFile(Path path, const FileVersion& version, Bytes bytes, std::size_t guard)
      : path_(std::move(path)), version_(version), bytes_(bytes), guard_(guard) {}

  ~MappedFile() override {
    if (bytes_.empty()) return;
    unguardPages(guard_);
    munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  }

  [[nodiscard]] const FileVersion& version() const override { return version_; }
  [[nodiscard]] std::optional<Bytes> mapping() const override { return bytes_; }

  Status read(std::uint64_t offset, std::span<char> into, const std::stop_token& /*stop*/) const override {
    const Bytes wanted = bytes_.substr(offset, into.size());
    fetchAhead(wanted);
    wanted.copy(into.data(), into.size());
    return mappingStatus();
  }

  [[nodiscard]] Status mappingStatus() const override {
    if (bytes_.empty() || !guardWasHit(guard_)) return {};
    return fail("{} shrank, or its disk failed, while it was read", path_.string());
  }

  /// The processor cannot prefetch what is not mapped.
  void prepare(std::uint64_t offset, std::uint64_t size) const override {
    // Linux maps this much around each fault. MADV_POPULATE_READ is slower: it also looks up every page.
    constexpr std::size_t kMappedByFault = 64 << 10;
    const Bytes range = bytes_.substr(offset, size);
    for (std::size_t at = 0; at < range.size(); at += kMappedByFault) {
      [[maybe_unused]] const volatile char touched = range[at];
    }
  }

  /// The pages stay in the system's cache, and come back when read.
  void release(std::uint64_t offset, std::uint64_t size) const override {
    const std::uint64_t start = offset - offset % sysconf(_SC_PAGESIZE);
    const std::uint64_t end = std::min<std::uint64_t>(offset + size, bytes_.size());
    // Only advice: reading works the same if the system declines it.
    if (start < end) madvise(const_cast<char*>(bytes_.data()) + start, end - start, MADV_DONTNEED);
  }

 private:
  Path path_;
  FileVersion version_;
  Bytes bytes_;
  std::size_t guard_;
};

std::vector<Path> globbed(const std::string& pattern) {
  glob_t found{};
  const absl::Cleanup freer = [&found] { globfree(&found); };
  if (glob(pattern.c_str(), GLOB_NOSORT | GLOB_BRACE | GLOB_TILDE, nullptr, &found) != 0) return {};
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

class LocalFileSystem final : public FileSystem {
  [[nodiscard]] Result<std::vector<Path>> list(const Path& folder, const std::stop_token& /*stop*/) const override {
    std::vector<Path> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
      entries.push_back(folder / entry->path().filename());
    }
    if (error) return fail("cannot read {}: {}", folder.string(), error.message());
    return entries;
  }

  [[nodiscard]] Result<GlobMatches> glob(const std::string& pattern, const std::stop_token& /*stop*/) const override {
    GlobMatches matches{globbed(pattern)};
    // glob() passes over a folder that it may not look into.
    for (std::size_t end = pattern.find('/', 1); end != std::string::npos; end = pattern.find('/', end + 1)) {
      const bool listed = pattern.find_first_of("*?[", end) < pattern.find('/', end + 1);
      for (const Path& folder : globbed(pattern.substr(0, end))) {
        std::error_code ignored;
        if (is_directory(folder, ignored) && access(folder.c_str(), listed ? R_OK | X_OK : X_OK) != 0)
          matches.unreadable.push_back(folder);
      }
    }
    return matches;
  }

  [[nodiscard]] Result<FileStatus> stat(const Path& path, const std::stop_token& /*stop*/) const override {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return readFailure(path);
    return FileStatus{S_ISDIR(status.st_mode), versionIn(status)};
  }

  [[nodiscard]] Result<FilePtr> open(const Path& path) const override {
    // Opening a pipe would wait for its writer.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return readFailure(path);
    const absl::Cleanup closer = [descriptor] { close(descriptor); };
    struct stat status{};
    if (fstat(descriptor, &status) != 0) return readFailure(path);
    if (!S_ISREG(status.st_mode)) return fail("cannot read {}: it is not a regular file", path.string());
    const FileVersion version = versionIn(status);
    if (version.size == 0) return std::make_shared<const MappedFile>(path, version, Bytes(), 0);
    void* start = mmap(nullptr, version.size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (start == MAP_FAILED) return readFailure(path);
    const Bytes bytes(static_cast<const char*>(start), version.size);
    const auto guard = guardPages(bytes);
    if (!guard) {
      munmap(start, version.size);
      return fail("cannot read {}: too many files are open", path.string());
    }
    return std::make_shared<const MappedFile>(path, version, bytes, *guard);
  }
};

}  // namespace

const FileSystemPtr& localFileSystem() {
  static const FileSystemPtr fileSystem = std::make_shared<LocalFileSystem>();
  return fileSystem;
}

}  // namespace rs
