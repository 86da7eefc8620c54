// Reads of remote objects, in blocks that come from a read-ahead, memory, the disk or the server. Usable on any thread.
#pragma once

#include "core/storage/remote/read_ahead.h"

namespace rs {

class BlockReader : public std::enable_shared_from_this<BlockReader> {
 public:
  FilePtr open(ObjectPtr object);
  Status read(const ObjectPtr& object, std::uint64_t offset, std::span<char> into, const std::stop_token& stop);
  /// Fetching goes on for as long as the result lives.
  std::shared_ptr<void> readAhead(const std::vector<ReadAhead::Announced>& reads);

 private:
  BlockPtr takeAnnounced(const RemoteObject& object, std::uint64_t block);

  std::shared_ptr<BlockPool> pool_ = std::make_shared<BlockPool>();
  std::mutex mutex_;
  std::vector<ReadAhead*> plans_;
};

/// The blocks that these bytes touch.
inline Range blocksOf(Range bytes) {
  return {bytes.begin / kBlockSize, (bytes.end + kBlockSize - 1) / kBlockSize};
}

}  // namespace rs
