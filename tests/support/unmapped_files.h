// The local files as storage that cannot be mapped, whose reads are counted and can be made to fail.
#pragma once

#include <atomic>

#include "core/storage/file_system.h"

namespace rs::test {

class UnmappedFiles final : public FileSystem {
 public:
  [[nodiscard]] Result<std::vector<Path>> list(const Path& folder, const std::stop_token& stop) const override {
    return localFileSystem()->list(folder, stop);
  }
  [[nodiscard]] Result<GlobMatches> glob(const std::string& pattern, const std::stop_token& stop) const override {
    return localFileSystem()->glob(pattern, stop);
  }
  [[nodiscard]] Result<FileStatus> stat(const Path& path, const std::stop_token& stop) const override {
    return localFileSystem()->stat(path, stop);
  }
  [[nodiscard]] Result<FilePtr> open(const Path& path) const override {
    return localFileSystem()->open(path).map(
        [this](FilePtr file) -> FilePtr { return std::make_shared<File>(*this, std::move(file)); });
  }

  /// A read that covers this offset, of any file, fails.
  std::atomic<std::uint64_t> badOffset = UINT64_MAX;
  mutable std::atomic<std::uint64_t> bytesRead = 0;

 private:
  struct File final : RandomAccessFile {
    File(const UnmappedFiles& files, FilePtr file) : owner(files), inner(std::move(file)) {}

    [[nodiscard]] const FileVersion& version() const override { return inner->version(); }
    Status read(std::uint64_t offset, std::span<char> into, const std::stop_token& stop) const override {
      if (owner.badOffset - offset < into.size()) return fail("the disk is gone");
      owner.bytesRead += into.size();
      return inner->read(offset, into, stop);
    }

    const UnmappedFiles& owner;
    FilePtr inner;
  };
};

}  // namespace rs::test
