// The blocks that are in memory or on their way there, so that no two threads fetch the same one. Usable on any thread.
#pragma once

#include <condition_variable>
#include <list>

#include "core/storage/remote/remote_object.h"
#include "core/storage/remote/spare_buffers.h"

namespace rs {

/// It stays in the pool for as long as anyone holds it. Only the pool touches its fields.
struct PooledBlock {
  enum class State : std::uint8_t { Loading, Ready, Failed, Abandoned };

  explicit PooledBlock(std::uint64_t itsNumber) : number(itsNumber) {}
  PooledBlock(const PooledBlock&) = delete;
  PooledBlock& operator=(const PooledBlock&) = delete;
  ~PooledBlock() { returnBlockBuffer(std::move(bytes)); }

  std::uint64_t number;
  State state = State::Loading;
  std::string bytes;
  Error failure;
  std::optional<std::list<std::shared_ptr<PooledBlock>>::iterator> placeInRecent;
};

using BlockPtr = std::shared_ptr<PooledBlock>;

/// A run of one object's blocks. Whoever has it must `load` or `abandon` it, since others may wait for it.
struct BlockClaim {
  ObjectPtr object;
  std::vector<BlockPtr> blocks;
  /// Those that nobody else had.
  std::vector<BlockPtr> toLoad;
};

class BlockPool {
 public:
  BlockClaim claim(const ObjectPtr& object, Range blocks);
  /// From the disk, or with one request for each run that is not there.
  Status load(const BlockClaim& claim, const std::stop_token& stop);
  void abandon(const BlockClaim& claim);
  [[nodiscard]] bool hasFailed(const PooledBlock& block);

  /// The block's bytes, valid while it is held. Nothing if its loader gave up, so that it must be claimed again.
  Result<std::optional<Bytes>> await(const RemoteObject& object, const BlockPtr& block, const std::stop_token& stop);

 private:
  Status fetchRun(const RemoteObject& object, std::span<const BlockPtr> run, const std::stop_token& stop);
  void publish(PooledBlock& block, std::string bytes);
  void endLoading(const BlockClaim& claim, PooledBlock::State state, const Error& failure);

  DiskBlocks disk_;
  std::mutex mutex_;
  std::condition_variable_any settled_;
  /// By the object's version rather than its place in memory, which may be used again.
  std::map<std::tuple<std::uint64_t, std::int64_t, std::uint64_t>, std::weak_ptr<PooledBlock>> known_;
  std::size_t sweepAt_ = 0;
  /// Holds the blocks that were read last, the newest first.
  std::list<BlockPtr> recent_;
};

}  // namespace rs
