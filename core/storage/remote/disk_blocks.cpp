// A sparse file holds a run of blocks, each in a slot of its own after its checksum. Writers need no lock, since two
// that write one slot write the same bytes.
#include "core/storage/remote/disk_blocks.h"

#include <array>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/base/hash.h"
#include "core/base/log.h"
#include "core/storage/remote/block_cache.h"
#include "core/storage/remote/spare_buffers.h"

namespace rs {
namespace {

constexpr std::uint64_t kBlocksInFile = 16;
/// A new layout needs a new name. The old entries then age out.
constexpr std::string_view kBlockShelf = "blocks-1";

off_t slotOf(std::uint64_t block) {
  return static_cast<off_t>(block % kBlocksInFile * (sizeof(std::uint64_t) + kBlockSize));
}

/// Never zero, which is what a hole reads as.
std::uint64_t blockChecksum(const std::string& name, std::uint64_t block, Bytes bytes) {
  return combineHashes(combineHashes(hashOf(name), block), hashOf(bytes)) | 1;
}

}  // namespace

DiskBlocks::DiskBlocks() : folder_(downloadCacheFolder() / kBlockShelf), limit_(downloadCacheLimit()) {}

Path DiskBlocks::fileOf(const std::string& name, std::uint64_t block) const {
  return folder_ / fmt::format("{}-{}", name, block / kBlocksInFile);
}

std::optional<std::string> DiskBlocks::read(const std::string& name, std::uint64_t block, std::size_t size) const {
  if (limit_ == 0 || name.empty()) return std::nullopt;
  const int descriptor = open(fileOf(name, block).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  std::uint64_t checksum = 0;
  if (pread(descriptor, &checksum, sizeof checksum, slotOf(block)) != sizeof checksum || checksum == 0)
    return std::nullopt;
  std::string bytes = takeBlockBuffer(size);
  if (pread(descriptor, bytes.data(), size, slotOf(block) + off_t{sizeof checksum}) != static_cast<ssize_t>(size) ||
      checksum != blockChecksum(name, block, bytes))
    return std::nullopt;
  // Marks it as used.
  futimens(descriptor, nullptr);
  return bytes;
}

bool DiskBlocks::reserve(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (unusable_) return false;
  if (room_ < bytes) {
    const auto shelf = makeCacheShelf(kBlockShelf);
    if (!shelf) logVerbose("downloads are not cached: {}", shelf.error().message);
    const std::uint64_t wanted = std::max(std::min(limit_, downloadCacheCapacity()) / 16, bytes);
    unusable_ = !shelf || makeRoomInCache(wanted) < wanted;
    if (unusable_) return false;
    room_ = wanted;
  }
  room_ -= bytes;
  return true;
}

void DiskBlocks::write(const std::string& name, std::uint64_t block, Bytes bytes) {
  // The disk gives whole pages, on both sides of a slot.
  constexpr std::uint64_t kSlack = 8 << 10;
  if (limit_ == 0 || name.empty() || !reserve(bytes.size() + kSlack)) return;
  const int descriptor = open(fileOf(name, block).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor < 0) return;
  std::uint64_t checksum = blockChecksum(name, block, bytes);
  const std::array<iovec, 2> parts{{{&checksum, sizeof checksum}, {const_cast<char*>(bytes.data()), bytes.size()}}};
  // What is written in part fails its checksum.
  [[maybe_unused]] const ssize_t written = pwritev(descriptor, parts.data(), parts.size(), slotOf(block));
  close(descriptor);
}

}  // namespace rs
