#include "core/dataset/samples.h"

#include <algorithm>
#include <cmath>

#include "core/dataset/scan.h"

namespace rs {
namespace {

/// Steps of the golden ratio spread evenly at any count, and fall in with no period of the data.
std::uint64_t sampledRecord(std::uint64_t place, std::uint64_t records) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(place * 0x9E3779B97F4A7C15U) * records >> 64);
}

/// In a large compressed file, a record near the checkpoint before `record`: the rest are costly to reach.
std::uint64_t cheapNeighbourOf(const Dataset& dataset, std::uint64_t record) {
  const std::size_t shard = dataset.shardOf(record);
  const FileIndex& index = dataset.shard(shard).index;
  constexpr std::uint64_t kAllCheap = 16 << 20;
  if (index.compression == Compression::None || index.layout.end.offset * dataset.shards().size() <= kAllCheap)
    return record;
  const std::uint64_t first = dataset.recordsOf(shard).begin;
  const std::vector<Mark>& marks = index.layout.marks;
  const Mark& own = *std::prev(std::ranges::upper_bound(marks, record - first, {}, &Mark::record));
  const auto& checkpoints = index.stream.checkpoints;
  const auto after = std::ranges::upper_bound(checkpoints, own.offset, {}, &Checkpoint::offset);
  const std::uint64_t start = after == checkpoints.begin() ? 0 : std::prev(after)->offset;
  const auto near = std::ranges::lower_bound(marks, start, {}, &Mark::offset);
  const std::uint64_t end = near + 1 == marks.end() ? index.records() : (near + 1)->record;
  return first + near->record + (record - first) % (end - near->record);
}

}  // namespace

void RecordSampler::extendTo(std::size_t count, std::size_t bytes) {
  const std::uint64_t records = dataset_.recordCount();

  // A round is read in record order, which is cheapest. So the first are small, for they may fill `bytes`.
  while (records > 0 && payloads_.size() < std::min<std::uint64_t>(count, records) && bytes_ < bytes &&
         tried_ < 4 * count) {
    const std::size_t affordable = payloads_.empty() ? 1 : (bytes - bytes_) / (bytes_ / payloads_.size() + 1) + 1;
    const std::size_t round = std::min({count - payloads_.size(), affordable, 8 * tried_ + 1});
    RecordSet wanted;
    for (const std::uint64_t end = tried_ + round; tried_ < end; ++tried_) {
      const std::uint64_t record = cheapNeighbourOf(dataset_, sampledRecord(tried_, records));
      if (!payloads_.contains(record)) wanted.add(record);
    }
    std::stop_source full;
    const std::stop_callback relay(dataset_.fileList().closed, [&] { full.request_stop(); });
    const auto work = [&](Piece& piece) -> Delivery {
      std::map<std::uint64_t, std::string> own;
      std::size_t held = 0;
      piece.forEach([&](const Record& record) {
        if (record.damage == nullptr && held < 2 * bytes)
          held += own.emplace(record.number, record.payload).first->second.size();
      });
      return [&, own = std::move(own)]() mutable {
        while (!own.empty() && bytes_ < 2 * bytes)
          bytes_ += payloads_.insert(own.extract(own.begin())).position->second.size();
        if (bytes_ >= 2 * bytes) full.request_stop();
      };
    };
    // A file that changes under us only makes the sample smaller.
    const Status read = scan(dataset_, wanted, work, {full.get_token()});
    dataset_.fileList().missedSamples->note(read);
    if (!read && read.error().remedy == Remedy::TryAgain) return;
  }
}

std::vector<Bytes> RecordSampler::payloads() const {
  std::vector<Bytes> all;
  for (const auto& [number, payload] : payloads_) all.emplace_back(payload);
  return all;
}

std::vector<std::string> sampledPayloads(const Dataset& dataset, std::size_t count, std::size_t bytes) {
  RecordSampler sampler(dataset);
  sampler.extendTo(count, bytes);
  const std::vector<Bytes> payloads = sampler.payloads();
  return {payloads.begin(), payloads.end()};
}

}  // namespace rs
