#include "core/storage/mapped_file.h"

#include <algorithm>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/storage/page_guard.h"

namespace rs {
namespace {

FileIdentity identityOf(const struct stat& status) {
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

}  // namespace

Result<FileIdentity> FileIdentity::of(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return readFailure(path);
  return identityOf(status);
}

Result<std::shared_ptr<const MappedFile>> MappedFile::open(const Path& path) {
  // Opening a pipe would wait for its writer.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return readFailure(path);
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return readFailure(path);
  if (!S_ISREG(status.st_mode)) return fail("cannot read {}: it is not a regular file", path.string());

  const FileIdentity identity = identityOf(status);
  if (identity.size == 0) return std::make_shared<const MappedFile>(identity, Bytes(), 0);
  void* start = mmap(nullptr, identity.size, PROT_READ, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) return readFailure(path);
  const Bytes bytes(static_cast<const char*>(start), identity.size);
  const auto guard = guardPages(bytes);
  if (!guard) {
    munmap(start, identity.size);
    return fail("cannot read {}: too many files are open", path.string());
  }
  return std::make_shared<const MappedFile>(identity, bytes, *guard);
}

MappedFile::MappedFile(const FileIdentity& identity, Bytes bytes, std::size_t guard)
    : identity_(identity), bytes_(bytes), guard_(guard) {}

MappedFile::~MappedFile() {
  if (bytes_.empty()) return;
  unguardPages(guard_);
  munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool MappedFile::lostPages() const {
  return !bytes_.empty() && guardWasHit(guard_);
}

void MappedFile::prepare(std::uint64_t offset, std::uint64_t size) const {
  // Linux maps this much around each fault. MADV_POPULATE_READ is slower: it also looks up every page.
  constexpr std::size_t kMappedByFault = 64 << 10;
  const Bytes stretch = bytes_.substr(offset, size);
  for (std::size_t at = 0; at < stretch.size(); at += kMappedByFault) {
    [[maybe_unused]] const volatile char touched = stretch[at];
  }
}

void MappedFile::release(std::uint64_t offset, std::uint64_t size) const {
  const std::uint64_t start = offset - offset % sysconf(_SC_PAGESIZE);
  const std::uint64_t end = std::min<std::uint64_t>(offset + size, bytes_.size());
  // Only advice: reading works the same if the system declines it.
  if (start < end) madvise(const_cast<char*>(bytes_.data()) + start, end - start, MADV_DONTNEED);
}

}  // namespace rs
