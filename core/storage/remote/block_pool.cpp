#include "core/storage/remote/block_pool.h"

namespace rs {
namespace {

constexpr std::size_t kRecentBlocks = (24 << 20) / kBlockSize;

}  // namespace

BlockClaim BlockPool::claim(const ObjectPtr& object, Range blocks) {
  using enum PooledBlock::State;
  BlockClaim claim{object};
  const std::scoped_lock lock(mutex_);
  if (known_.size() > sweepAt_) {
    std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
    sweepAt_ = 2 * known_.size() + 1024;
  }
  for (std::uint64_t number = blocks.begin; number < blocks.end; ++number) {
    auto& known = known_[{object->version.inode, object->version.modifiedNs, number}];
    BlockPtr block = known.lock();
    if (!block || block->state == Failed || block->state == Abandoned) {
      known = block = std::make_shared<PooledBlock>(number);
      claim.toLoad.push_back(block);
    }
    claim.blocks.push_back(std::move(block));
  }
  return claim;
}

void BlockPool::publish(PooledBlock& block, std::string bytes) {
  {
    const std::scoped_lock lock(mutex_);
    block.bytes = std::move(bytes);
    block.state = PooledBlock::State::Ready;
  }
  settled_.notify_all();
}

void BlockPool::endLoading(const BlockClaim& claim, PooledBlock::State state, const Error& failure) {
  const std::scoped_lock lock(mutex_);
  for (const BlockPtr& block : claim.toLoad) {
    if (block->state != PooledBlock::State::Loading) continue;
    block->state = state;
    block->failure = failure;
  }
  settled_.notify_all();
}

void BlockPool::abandon(const BlockClaim& claim) {
  endLoading(claim, PooledBlock::State::Abandoned, {});
}

bool BlockPool::hasFailed(const PooledBlock& block) {
  const std::scoped_lock lock(mutex_);
  return block.state == PooledBlock::State::Failed;
}

Status BlockPool::fetchRun(const RemoteObject& object, std::span<const BlockPtr> run, const std::stop_token& stop) {
  const Range bytes{object.bytesOf(run.front()->number).begin, object.bytesOf(run.back()->number).end};
  std::string filling;
  const auto take = [&](Bytes piece) {
    while (!piece.empty()) {
      PooledBlock& block = *run.front();
      const std::size_t size = object.bytesOf(block.number).size();
      if (filling.empty()) {
        filling = takeBlockBuffer(size);
        filling.clear();
      }
      const Bytes part = piece.substr(0, size - filling.size());
      filling += part;
      piece.remove_prefix(part.size());
      if (filling.size() < size) break;
      // Readers need not wait for the rest of the run, nor for the disk.
      publish(block, std::exchange(filling, {}));
      disk_.write(object.cacheName, block.number, block.bytes);
      run = run.subspan(1);
    }
  };
  return object.store->fetch(object.info, bytes, take, stop);
}

Status BlockPool::load(const BlockClaim& claim, const std::stop_token& stop) {
  const RemoteObject& object = *claim.object;
  std::vector<BlockPtr> missing;
  for (const BlockPtr& block : claim.toLoad) {
    const std::size_t size = object.bytesOf(block->number).size();
    if (block->number == 0 && object.info.head.size() == size) {
      publish(*block, object.info.head);
    } else if (auto cached = disk_.read(object.cacheName, block->number, size)) {
      publish(*block, *std::move(cached));
    } else {
      missing.push_back(block);
    }
  }
  for (std::size_t first = 0, end = 0; first < missing.size(); first = end) {
    for (++end; end < missing.size() && missing[end]->number == missing[end - 1]->number + 1;) ++end;
    if (Status fetched = fetchRun(object, std::span(missing).subspan(first, end - first), stop); !fetched) {
      // One reader's stop is no failure for the others.
      endLoading(claim, stop.stop_requested() ? PooledBlock::State::Abandoned : PooledBlock::State::Failed,
                 fetched.error());
      return fetched;
    }
  }
  return {};
}

Result<std::optional<Bytes>> BlockPool::await(const RemoteObject& object, const BlockPtr& block,
                                              const std::stop_token& stop) {
  using enum PooledBlock::State;
  std::unique_lock lock(mutex_);
  if (!settled_.wait(lock, stop, [&] { return block->state != Loading; })) return stoppedReading(object);
  if (block->state == Failed) return tl::unexpected(block->failure);
  if (block->state == Abandoned) return std::nullopt;
  if (block->placeInRecent) {
    recent_.splice(recent_.begin(), recent_, *block->placeInRecent);
  } else {
    block->placeInRecent = recent_.insert(recent_.begin(), block);
  }
  if (recent_.size() > kRecentBlocks) {
    recent_.back()->placeInRecent.reset();
    recent_.pop_back();
  }
  return block->bytes;
}

}  // namespace rs
