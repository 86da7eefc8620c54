// Random access to the uncompressed bytes of a compressed file. Belongs to one thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/records/compression/compression.h"

namespace rs {

/// A place where decompression can start.
struct Checkpoint {
  std::uint64_t offset = 0;
  std::uint64_t compressedOffset = 0;
  std::shared_ptr<const std::string> state;
};

/// What a first pass learns about a compressed stream. Both lists are in ascending order.
struct StreamMap {
  std::vector<Checkpoint> checkpoints;
  std::vector<StreamFault> faults;
};

/// Holds only a sliding window of the uncompressed bytes, which grows as they arrive and never ahead of them.
class CompressedSource final : public ByteSource {
 public:
  /// No checkpoints are added at this spacing.
  static constexpr std::uint64_t kNoCheckpoints = UINT64_MAX;

  /// Reads the file's first `length` bytes. Adds to `known` as it goes, keeping checkpoints at least `spacing`
  /// compressed bytes apart. After a stop, the bytes seem to end.
  CompressedSource(FileAccess& file, std::uint64_t length, Compression compression, StreamMap known = {},
                   std::uint64_t spacing = kNoCheckpoints);
  ~CompressedSource() override;

  Bytes view(std::uint64_t offset, std::size_t wanted) override;
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }

  /// Inflates on a second thread, for a caller that will read everything. Only before the first `view`.
  void readAhead() { decoder_ = readingAhead(std::move(decoder_)); }

  [[nodiscard]] const StreamMap& map() const { return map_; }
  [[nodiscard]] std::uint64_t compressedOffset() const { return decoder_->compressedOffset(); }
  /// How far it has decoded, which `compressedOffset` corresponds to.
  [[nodiscard]] std::uint64_t decodedOffset() const { return end_; }

 private:
  void seekNear(std::uint64_t offset);
  void reserve(std::uint64_t keepFrom, std::size_t more);
  void decodeBlock(std::uint64_t keepFrom);
  void learn(const DecodedBlock& block);

  FileSource input_;
  std::unique_ptr<Decoder> decoder_;
  StreamMap map_;
  std::uint64_t spacing_;
  std::stop_token stop_;
  char* window_ = nullptr;
  std::size_t capacity_ = 0;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  bool ended_ = false;
  std::optional<std::uint64_t> size_;
};

}  // namespace rs
