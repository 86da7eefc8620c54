// Fetches announced ranges ahead of their readers, on threads of its own. Usable on any thread.
#pragma once

#include <deque>
#include <thread>

#include "core/storage/remote/block_pool.h"

namespace rs {

class ReadAhead {
 public:
  struct Announced {
    ObjectPtr object;
    Range blocks;
  };

  ReadAhead(std::shared_ptr<BlockPool> pool, const std::vector<Announced>& reads);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  /// Tells it that a reader has come to this block, and hands the block over. Null if it has none to give.
  BlockPtr take(const RemoteObject& object, std::uint64_t block);

 private:
  /// Blocks that one reader is expected to read in order.
  struct Lane {
    ObjectPtr object;
    /// Its place in the announcement.
    std::size_t order = 0;
    /// The block after the furthest that was read, the first that is not claimed, and the end.
    std::uint64_t position = 0;
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    /// How far `next` may be ahead of `position`.
    std::uint64_t lead = 0;
    std::map<std::uint64_t, BlockPtr> held;
    bool hasReader = false;
    bool isOpen = false;
    /// By `clock_`.
    std::uint64_t lastUse = 0;
  };

  void work(const std::stop_token& stop);

  // These need the mutex.
  Lane* laneAt(const RemoteObject& object, std::uint64_t block);
  Lane& split(Lane& lane, std::uint64_t block);
  void markUsed(Lane& lane);
  void close(Lane& lane);
  void closeIdleLanes();
  Lane* neediestLane();
  BlockClaim claimPiece(Lane& lane, std::uint64_t most);
  void claimForWaitingReader(Lane& lane);

  std::shared_ptr<BlockPool> pool_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// Those that were announced, and then those that were split off.
  std::deque<Lane> lanes_;
  std::size_t announced_ = 0;
  std::map<std::pair<const RemoteObject*, std::uint64_t>, Lane*> byStart_;
  /// The lanes that hold blocks or have a reader.
  std::vector<Lane*> open_;
  /// The first announced lane that may be fetched before it has a reader, and the last that has had one.
  std::size_t upcoming_ = 0;
  std::size_t furthestRead_ = 0;
  std::deque<BlockClaim> urgent_;
  std::uint64_t heldBlocks_ = 0;
  /// Counts the blocks that were handed over.
  std::uint64_t clock_ = 0;
  /// After a failure only what a reader waits for is fetched, until that succeeds.
  bool failing_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace rs
