#include "core/storage/unnamed_file.h"

#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

namespace rs {

Result<std::shared_ptr<UnnamedFile>> UnnamedFile::create() {
  const char* chosen = std::getenv("TMPDIR");
  const Path folder = chosen != nullptr && chosen[0] != '\0' ? chosen
                      : access("/var/tmp", W_OK) == 0        ? "/var/tmp"
                                                             : "/tmp";
  std::string name = folder / "recordscope-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0)
    return fail("cannot make a temporary file in {}: {}; set TMPDIR to another folder", folder.string(),
                lastSystemError());
  unlink(name.c_str());
  return std::make_shared<UnnamedFile>(descriptor, folder);
}

UnnamedFile::~UnnamedFile() {
  close(descriptor_);
}

Status UnnamedFile::write(std::uint64_t offset, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) {
      return fail("cannot write a temporary file in {}: {}; set TMPDIR to another folder", folder_.string(),
                  lastSystemError());
    }
    bytes.remove_prefix(count);
    offset += count;
  }
  return {};
}

Status UnnamedFile::read(std::uint64_t offset, std::span<char> into) const {
  while (!into.empty()) {
    const ssize_t count = pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return fail("cannot read a temporary file in {}: {}", folder_.string(), lastSystemError());
    into = into.subspan(count);
    offset += count;
  }
  return {};
}

Path UnnamedFile::path() const {
  return fmt::format("/proc/self/fd/{}", descriptor_);
}

}  // namespace rs
