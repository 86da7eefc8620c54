// A private temporary file that leaves nothing behind. One thread may write it while others read what was written.
#pragma once

#include <memory>
#include <span>

#include "core/base/files.h"

namespace rs {

class UnnamedFile {
 public:
  /// In $TMPDIR, or else in /var/tmp, which unlike /tmp is seldom kept in memory.
  static Result<std::shared_ptr<UnnamedFile>> create();
  UnnamedFile(int descriptor, Path folder) : descriptor_(descriptor), folder_(std::move(folder)) {}
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;
  ~UnnamedFile();

  Status write(std::uint64_t offset, Bytes bytes);
  Status read(std::uint64_t offset, std::span<char> into) const;
  /// Opens it, in this process only.
  [[nodiscard]] Path path() const;

 private:
  int descriptor_;
  Path folder_;
};

}  // namespace rs
