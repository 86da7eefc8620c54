#include "core/storage/remote/spare_buffers.h"

#include <mutex>
#include <vector>

#include "core/storage/remote/disk_blocks.h"

namespace rs {
namespace {

constexpr std::size_t kMaxSpareBuffers = 32;

struct SpareBuffers {
  std::mutex mutex;
  std::vector<std::string> buffers;
};

SpareBuffers& spareBuffers() {
  // Never destroyed, since blocks may outlive it at exit.
  static auto* const spares = new SpareBuffers;
  return *spares;
}

}  // namespace

std::string takeBlockBuffer(std::size_t size) {
  SpareBuffers& spares = spareBuffers();
  if (const std::scoped_lock lock(spares.mutex); size == kBlockSize && !spares.buffers.empty()) {
    std::string buffer = std::move(spares.buffers.back());
    spares.buffers.pop_back();
    return buffer;
  }
  return std::string(size, '\0');
}

void returnBlockBuffer(std::string buffer) {
  SpareBuffers& spares = spareBuffers();
  const std::scoped_lock lock(spares.mutex);
  if (buffer.size() == kBlockSize && spares.buffers.size() < kMaxSpareBuffers)
    spares.buffers.push_back(std::move(buffer));
}

}  // namespace rs
