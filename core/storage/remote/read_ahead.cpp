#include "core/storage/remote/read_ahead.h"

namespace rs {
namespace {

constexpr std::size_t kConnections = 16;

// All in blocks.
constexpr std::uint64_t kPiece = 12;
/// For one lane, and for all that have no reader yet. The rest of the budget is kept for readers who come later.
constexpr std::uint64_t kLongestLead = 256;
constexpr std::uint64_t kAheadBudget = 352;
/// Waiting readers may overdraw the budget up to here.
constexpr std::uint64_t kHeldAtMost = 416;
/// Threads that share a file pass each other, so a block is taken as skipped only when it is this far behind.
constexpr std::uint64_t kKeptBehind = 96;
/// A lane has lost its reader when this much was read elsewhere.
constexpr std::uint64_t kIdleAfter = 512;

}  // namespace

ReadAhead::ReadAhead(std::shared_ptr<BlockPool> pool, const std::vector<Announced>& reads) : pool_(std::move(pool)) {
  std::uint64_t pieces = 0;
  for (const auto& [object, blocks] : reads) {
    pieces += (blocks.size() + kPiece - 1) / kPiece;
    Lane* joined = laneAt(*object, blocks.begin);
    if (joined == nullptr && !lanes_.empty() && lanes_.back().object == object && lanes_.back().end == blocks.begin)
      joined = &lanes_.back();
    if (joined != nullptr) {
      joined->end = std::max(joined->end, blocks.end);
      continue;
    }
    lanes_.push_back({.object = object,
                      .order = lanes_.size(),
                      .position = blocks.begin,
                      .next = blocks.begin,
                      .end = blocks.end,
                      .lead = kLongestLead});
    byStart_[{object.get(), blocks.begin}] = &lanes_.back();
  }
  announced_ = lanes_.size();
  while (workers_.size() < std::min<std::uint64_t>(pieces, kConnections))
    workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

ReadAhead::~ReadAhead() {
  for (std::jthread& worker : workers_) worker.request_stop();
  workers_.clear();
  for (const BlockClaim& claim : urgent_) pool_->abandon(claim);
}

ReadAhead::Lane* ReadAhead::laneAt(const RemoteObject& object, std::uint64_t block) {
  const auto after = byStart_.upper_bound({&object, block});
  if (after == byStart_.begin()) return nullptr;
  Lane* lane = std::prev(after)->second;
  return lane->object.get() == &object && block < lane->end ? lane : nullptr;
}

/// The reader has jumped, or is another one. It may jump again, so its lead starts short.
ReadAhead::Lane& ReadAhead::split(Lane& lane, std::uint64_t block) {
  lanes_.push_back(
      {.object = lane.object, .order = lane.order, .position = block, .next = block, .end = lane.end, .lead = kPiece});
  lane.end = block;
  return *(byStart_[{lane.object.get(), block}] = &lanes_.back());
}

void ReadAhead::markUsed(Lane& lane) {
  lane.lastUse = clock_;
  if (!std::exchange(lane.isOpen, true)) open_.push_back(&lane);
}

/// What it held is claimed again if a reader comes back, and is then most likely on the disk.
void ReadAhead::close(Lane& lane) {
  if (const auto unread = lane.held.lower_bound(lane.position); unread != lane.held.end()) lane.next = unread->first;
  heldBlocks_ -= lane.held.size();
  lane.held.clear();
  lane.isOpen = lane.hasReader = false;
  lane.lead = kPiece;
  if (lane.order == upcoming_) ++upcoming_;
  std::erase(open_, &lane);
}

void ReadAhead::closeIdleLanes() {
  for (std::size_t i = open_.size(); i-- > 0;) {
    Lane& lane = *open_[i];
    const bool isDone = lane.next == lane.end && lane.held.empty();
    const bool wasReached = lane.hasReader || lane.order <= furthestRead_;
    if (isDone || (wasReached && clock_ - lane.lastUse > kIdleAfter)) close(lane);
  }
}

ReadAhead::Lane* ReadAhead::neediestLane() {
  closeIdleLanes();
  if (failing_ || heldBlocks_ + kPiece > kAheadBudget) return nullptr;
  const auto ahead = [](const Lane& lane) { return lane.next - std::min(lane.position, lane.next); };
  Lane* neediest = nullptr;
  for (Lane* lane : open_) {
    if (!lane->hasReader || lane->next == lane->end || ahead(*lane) + kPiece > lane->lead) continue;
    if (neediest == nullptr || ahead(*lane) < ahead(*neediest)) neediest = lane;
  }
  if (neediest != nullptr || heldBlocks_ + kPiece > kLongestLead) return neediest;
  upcoming_ = std::max(upcoming_, furthestRead_);
  while (upcoming_ < announced_ && (lanes_[upcoming_].hasReader || lanes_[upcoming_].next == lanes_[upcoming_].end))
    ++upcoming_;
  return upcoming_ < announced_ ? &lanes_[upcoming_] : nullptr;
}

BlockClaim ReadAhead::claimPiece(Lane& lane, std::uint64_t most) {
  const Range blocks{lane.next, std::min(lane.next + most, lane.end)};
  BlockClaim claim = pool_->claim(lane.object, blocks);
  for (std::uint64_t block = blocks.begin; block < blocks.end; ++block)
    if (lane.held.emplace(block, claim.blocks[block - blocks.begin]).second) ++heldBlocks_;
  lane.next = blocks.end;
  if (!lane.isOpen) markUsed(lane);
  return claim;
}

void ReadAhead::claimForWaitingReader(Lane& lane) {
  // With many readers, each gets less.
  const std::uint64_t size = heldBlocks_ + kPiece <= kHeldAtMost ? kPiece : kPiece / 3;
  while (heldBlocks_ + size > kHeldAtMost) {
    Lane* oldest = nullptr;
    for (Lane* other : open_)
      if (other != &lane && (oldest == nullptr || other->lastUse < oldest->lastUse)) oldest = other;
    if (oldest == nullptr) break;
    close(*oldest);
  }
  urgent_.push_back(claimPiece(lane, size));
}

BlockPtr ReadAhead::take(const RemoteObject& object, std::uint64_t block) {
  const std::scoped_lock lock(mutex_);
  Lane* lane = laneAt(object, block);
  if (lane == nullptr || (block < lane->next && !lane->held.contains(block))) return nullptr;
  if (block >= lane->next + kPiece) lane = &split(*lane, block);
  ++clock_;
  markUsed(*lane);
  lane->hasReader = true;
  lane->position = std::max(lane->position, block + 1);
  lane->lead = std::min(lane->lead + 2, kLongestLead);
  furthestRead_ = std::max(furthestRead_, lane->order);
  while (block >= lane->next) claimForWaitingReader(*lane);

  BlockPtr taken = std::move(lane->held.extract(block).mapped());
  --heldBlocks_;
  for (; !lane->held.empty() && lane->held.begin()->first + kKeptBehind < block; --heldBlocks_)
    lane->held.erase(lane->held.begin());
  changed_.notify_one();
  return taken;
}

void ReadAhead::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Lane* lane = nullptr;
  const auto hasWork = [&] { return !urgent_.empty() || (lane = neediestLane()) != nullptr; };
  while (changed_.wait(lock, stop, hasWork) && !stop.stop_requested()) {
    BlockClaim claim;
    if (urgent_.empty()) {
      claim = claimPiece(*lane, kPiece);
    } else {
      claim = std::move(urgent_.front());
      urgent_.pop_front();
    }
    // There may be work for one more.
    changed_.notify_one();
    lock.unlock();
    const bool loaded = pool_->load(claim, stop).has_value();
    lock.lock();
    failing_ = !loaded;
  }
}

}  // namespace rs
