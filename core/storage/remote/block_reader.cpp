#include "core/storage/remote/block_reader.h"

namespace rs {
namespace {

/// Bounds the memory that one long read takes.
constexpr std::uint64_t kLongestClaim = 64;

class BlockFile final : public RandomAccessFile {
 public:
  BlockFile(std::shared_ptr<BlockReader> reader, ObjectPtr object)
      : reader_(std::move(reader)), object_(std::move(object)) {}

  [[nodiscard]] const FileVersion& version() const override { return object_->version; }
  [[nodiscard]] bool isRemote() const override { return true; }
  Status read(std::uint64_t offset, std::span<char> into, const std::stop_token& stop) const override {
    return reader_->read(object_, offset, into, stop);
  }

 private:
  std::shared_ptr<BlockReader> reader_;
  ObjectPtr object_;
};

}  // namespace

FilePtr BlockReader::open(ObjectPtr object) {
  return std::make_shared<const BlockFile>(shared_from_this(), std::move(object));
}

BlockPtr BlockReader::takeAnnounced(const RemoteObject& object, std::uint64_t block) {
  const std::scoped_lock lock(mutex_);
  BlockPtr taken;
  // Each must hear of the reader, or it would hold the block for ever.
  for (ReadAhead* plan : plans_)
    if (BlockPtr given = plan->take(object, block)) taken = std::move(given);
  // The service may have recovered since.
  return taken && !pool_->hasFailed(*taken) ? taken : nullptr;
}

Status BlockReader::read(const ObjectPtr& object, std::uint64_t offset, std::span<char> into,
                         const std::stop_token& stop) {
  if (offset > object->info.size || into.size() > object->info.size - offset)
    return fail("cannot read {}: it has only {} bytes", object->address(), object->info.size);
  const std::uint64_t endBlock = blocksOf({offset, offset + into.size()}).end;
  Range claimed;
  BlockClaim claim;
  while (!into.empty()) {
    const std::uint64_t number = offset / kBlockSize;
    BlockPtr block = takeAnnounced(*object, number);
    if (!block && !claimed.contains(number)) {
      claimed = {number, std::min(endBlock, number + kLongestClaim)};
      claim = pool_->claim(object, claimed);
      if (Status loaded = pool_->load(claim, stop); !loaded) return loaded;
    }
    if (!block) block = claim.blocks[number - claimed.begin];
    const auto bytes = pool_->await(*object, block, stop);
    if (!bytes) return fail(bytes);
    if (!*bytes) {
      claimed = {};
      continue;
    }
    const std::size_t count = (*bytes)->copy(into.data(), into.size(), offset % kBlockSize);
    into = into.subspan(count);
    offset += count;
  }
  return {};
}

std::shared_ptr<void> BlockReader::readAhead(const std::vector<ReadAhead::Announced>& reads) {
  const auto end = [self = shared_from_this()](ReadAhead* plan) {
    const std::unique_ptr<ReadAhead> owned(plan);
    const std::scoped_lock lock(self->mutex_);
    std::erase(self->plans_, plan);
  };
  const std::shared_ptr<ReadAhead> plan(new ReadAhead(pool_, reads), end);
  const std::scoped_lock lock(mutex_);
  plans_.push_back(plan.get());
  return plan;
}

}  // namespace rs
