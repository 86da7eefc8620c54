// Puts any amount of records in the order of 64-bit keys, in bounded memory. Keys should be spread evenly. One thread
// at a time adds; afterwards any may read.
#pragma once

#include "core/base/record_set.h"
#include "core/storage/unnamed_file.h"

namespace rs {

class SortedSpill {
 public:
  static constexpr std::uint64_t kBucketBytes = 12 << 20;
  static constexpr std::uint64_t kHeldBytes = 64 << 20;

  /// `bytes` is about how much will be added.
  explicit SortedSpill(std::uint64_t bytes, std::uint64_t bucketBytes = kBucketBytes,
                       std::uint64_t heldBytes = kHeldBytes);

  /// Adds a whole frame, with its key, to a piece for `add`.
  static void appendKeyed(std::string& piece, std::uint64_t key, Bytes frame);
  Status add(Bytes piece);

  /// Each has higher keys than those before it.
  [[nodiscard]] std::size_t buckets() const { return buckets_.size(); }
  [[nodiscard]] std::uint64_t recordsIn(std::size_t bucket) const { return buckets_[bucket].records; }
  /// Its frames in order, as views into `buffer`.
  Result<std::vector<Bytes>> read(std::size_t bucket, std::string& buffer) const;

 private:
  struct Bucket {
    std::string held;
    /// Each chunk in the file starts with the place of the one before, so that no list of them is kept.
    Range lastChunk;
    std::uint64_t bytes = 0;
    std::uint64_t records = 0;
  };

  Status spill(Bucket& bucket);

  std::vector<Bucket> buckets_;
  std::uint64_t chunkBytes_;
  std::shared_ptr<UnnamedFile> file_;
  std::uint64_t fileSize_ = 0;
};

}  // namespace rs
