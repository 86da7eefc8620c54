// What gzip and zlib share: the decoder, and the search for places where it can start again after damage. Stateless.
#pragma once

#include <cstdint>
#include <optional>

#include "core/records/compression/decoder.h"

namespace rs {

inline constexpr Bytes kGzipMagic = "\x1f\x8b\x08";

enum class DeflateWrapper : std::uint8_t { Gzip, Zlib };

std::unique_ptr<Decoder> makeDeflateDecoder(FileSource& input, DeflateWrapper wrapper);

bool startsLikeGzip(Bytes input);
bool startsLikeZlib(Bytes input);

struct DeflateStart {
  std::uint64_t offset = 0;
  /// A gzip member, and not a block inside one.
  bool isMember = false;
  /// The block's first bits, which come before the byte at `offset`.
  std::uint8_t bits = 0;
  std::uint8_t bitCount = 0;
};

/// The first member, stored block or block with its own codes whose header lies in [from, limit).
std::optional<DeflateStart> findDeflateStart(FileSource& input, DeflateWrapper wrapper, std::uint64_t from,
                                             std::uint64_t limit);

/// The first member in [from, end) that a decoder took for more of the broken one before it. Adds the bytes that it
/// inflates to `work`, and gives up once that passes `mostWork`.
std::optional<std::uint64_t> findOverrunMember(FileSource& input, std::uint64_t from, std::uint64_t end,
                                               std::uint64_t& work, std::uint64_t mostWork);

/// What the member at the start of `input` inflates to, up to `size` bytes.
std::string startOfGzipMember(Bytes input, std::size_t size);
/// Whether `rest`, which comes after a stream, is nothing or another stream.
bool isStreamBoundary(Bytes rest, DeflateWrapper wrapper);

/// The bytes after a stream's last block.
std::size_t trailerSize(DeflateWrapper wrapper);

}  // namespace rs
