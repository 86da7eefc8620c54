// Undoes a file's compression a block at a time, and can resume from a saved state.
// A decoder borrows its input and belongs to one thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/storage/byte_source.h"

namespace rs {

/// TensorFlow writes larger blocks, and cannot read them back.
inline constexpr std::size_t kMaxSnappyBlockSize = 256 << 10;

struct StreamFault {
  enum class Kind : std::uint8_t {
    /// TensorFlow takes it for the end of the file.
    CutShort,
    /// A cut that TensorFlow notices.
    CutBlock,
    BadData,
    BadChecksum,
    /// Bytes after the stream, at which TensorFlow fails, or which it ignores.
    TrailingBytes,
    IgnoredBytes,
    SecondZlibStream,
    /// The end of a sound gzip member, which TensorFlow takes for the end of the file.
    FalseEnd,
    /// A sound Snappy block that holds more than `kMaxSnappyBlockSize`.
    OversizedBlock,
  };

  Kind kind = Kind::CutShort;
  /// In the uncompressed bytes.
  std::uint64_t offset = 0;
  std::uint64_t compressedOffset = 0;
  /// Compressed bytes that could not be used.
  std::uint64_t skipped = 0;

  [[nodiscard]] bool isCut() const { return kind == Kind::CutShort || kind == Kind::CutBlock; }
};

struct DecodedBlock {
  std::size_t size = 0;
  /// The decoder leaves `offset` to its caller. The fault lies after the block's bytes.
  std::optional<StreamFault> fault;
  bool last = false;
  /// Whether the state after it can be saved.
  bool resumable = true;
};

/// The least distance between saved states, in uncompressed bytes. Inflating this far takes a few milliseconds.
inline constexpr std::uint64_t kCheckpointDistance = 4 << 20;

/// From a given state the blocks are always the same, also around damage, so offsets mean the same on every pass.
class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// The space that the next `decode` needs. Call it before each.
  virtual std::size_t nextBlockSize() = 0;
  virtual DecodedBlock decode(char* out) = 0;

  [[nodiscard]] virtual std::uint64_t compressedOffset() const = 0;
  [[nodiscard]] virtual std::string saveState() const = 0;
  /// An empty state is that of a stream's start.
  virtual void restore(std::uint64_t compressedOffset, Bytes state) = 0;
};

/// Runs `inner`, whose `nextBlockSize` never changes, on a thread of its own and a few megabytes ahead.
std::unique_ptr<Decoder> readingAhead(std::unique_ptr<Decoder> inner);

/// Saved states fit only a decoder with the same value.
std::uint64_t decoderStateVersion();

}  // namespace rs
