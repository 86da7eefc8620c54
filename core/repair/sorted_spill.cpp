#include "core/repair/sorted_spill.h"

#include "core/records/framing.h"

namespace rs {
namespace {

/// Takes the first entry off.
std::pair<std::uint64_t, Bytes> takeKeyed(Bytes& entries) {
  const auto key = load<std::uint64_t>(entries.data());
  const Bytes frame = entries.substr(sizeof key, payloadLength(entries.data() + sizeof key) + kFrameOverhead);
  entries.remove_prefix(sizeof key + frame.size());
  return {key, frame};
}

}  // namespace

SortedSpill::SortedSpill(std::uint64_t bytes, std::uint64_t bucketBytes, std::uint64_t heldBytes)
    : buckets_(1 + bytes / bucketBytes), chunkBytes_(heldBytes / buckets_.size()) {}

void SortedSpill::appendKeyed(std::string& piece, std::uint64_t key, Bytes frame) {
  appendRaw(piece, key);
  piece += frame;
}

Status SortedSpill::add(Bytes piece) {
  while (!piece.empty()) {
    const auto [key, frame] = takeKeyed(piece);
    Bucket& bucket = buckets_[static_cast<std::size_t>(static_cast<__uint128_t>(key) * buckets_.size() >> 64)];
    if (!bucket.held.empty() && bucket.held.size() + sizeof key + frame.size() > chunkBytes_) {
      if (Status spilled = spill(bucket); !spilled) return spilled;
    }
    bucket.held.reserve(chunkBytes_);
    appendKeyed(bucket.held, key, frame);
    bucket.bytes += sizeof key + frame.size();
    ++bucket.records;
    if (bucket.held.size() <= chunkBytes_) continue;
    if (Status spilled = spill(bucket); !spilled) return spilled;
    bucket.held.shrink_to_fit();
  }
  return {};
}

Status SortedSpill::spill(Bucket& bucket) {
  if (!file_) {
    const auto made = UnnamedFile::create();
    if (!made) return fail(made);
    file_ = *made;
  }
  std::string link;
  appendRaw(link, bucket.lastChunk);
  const std::uint64_t start = fileSize_;
  fileSize_ += link.size() + bucket.held.size();
  bucket.lastChunk = {start, fileSize_};
  return file_->write(start, link).and_then([&] { return file_->write(start + link.size(), bucket.held); }).map([&] {
    bucket.held.clear();
  });
}

Result<std::vector<Bytes>> SortedSpill::read(std::size_t bucket, std::string& buffer) const {
  const Bucket& own = buckets_[bucket];
  buffer.resize(own.bytes);
  std::size_t filled = own.held.copy(buffer.data(), own.held.size());
  for (Range chunk = own.lastChunk; chunk.size() > 0;) {
    const std::span into(&buffer[filled], chunk.size() - sizeof chunk);
    std::array<char, sizeof chunk> link{};
    if (const Status got =
            file_->read(chunk.begin, link).and_then([&] { return file_->read(chunk.begin + sizeof chunk, into); });
        !got)
      return fail(got);
    filled += into.size();
    chunk = load<Range>(link.data());
  }
  std::vector<std::pair<std::uint64_t, Bytes>> entries;
  entries.reserve(own.records);
  for (Bytes rest = buffer; !rest.empty();) entries.push_back(takeKeyed(rest));
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.first; });
  std::vector<Bytes> frames(entries.size());
  std::ranges::transform(entries, frames.begin(), [](const auto& entry) { return entry.second; });
  return frames;
}

}  // namespace rs
