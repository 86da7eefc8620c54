// The blocks in the cache on disk. Any failure is only a miss. Usable on any thread, and by many processes at once.
#pragma once

#include <mutex>
#include <optional>

#include "core/base/files.h"

namespace rs {

constexpr std::uint64_t kBlockSize = 256 << 10;

class DiskBlocks {
 public:
  DiskBlocks();

  [[nodiscard]] std::optional<std::string> read(const std::string& name, std::uint64_t block, std::size_t size) const;
  void write(const std::string& name, std::uint64_t block, Bytes bytes);

 private:
  [[nodiscard]] Path fileOf(const std::string& name, std::uint64_t block) const;
  bool reserve(std::uint64_t bytes);

  Path folder_;
  std::uint64_t limit_;
  std::mutex mutex_;
  /// What may be written before the cache is measured again.
  std::uint64_t room_ = 0;
  bool unusable_ = false;
};

}  // namespace rs
