// The frame around each record: its length, the length's checksum, the payload, the payload's checksum. Stateless.
#pragma once

#include <bit>
#include <cstdint>

#include <isa-l/crc.h>
#ifdef __SSE4_2__
#include <nmmintrin.h>
#endif

#include "core/base/bytes.h"
#include "core/base/processor.h"

namespace rs {

inline constexpr std::size_t kHeaderSize = 12;
inline constexpr std::size_t kFrameOverhead = 16;
/// Protobuf reads no message larger than this.
inline constexpr std::uint64_t kMaxRecordSize = INT32_MAX;
inline constexpr std::uint32_t kCrcStart = ~0U;

/// Feeds at most `kMaxRecordSize` bytes to a running CRC-32C.
inline std::uint32_t extendCrc(std::uint32_t crc, Bytes bytes) {
#ifdef __SSE4_2__
  // On short input, calling ISA-L costs more than its interleaving gains.
  if (bytes.size() < 256) {
    const char* at = bytes.data();
    const char* const end = at + bytes.size();
    std::uint64_t wide = crc;
    for (; end - at >= 8; at += 8) wide = _mm_crc32_u64(wide, load<std::uint64_t>(at));
    crc = static_cast<std::uint32_t>(wide);
    if (end - at >= 4) {
      crc = _mm_crc32_u32(crc, load<std::uint32_t>(at));
      at += 4;
    }
    for (; at != end; ++at) crc = _mm_crc32_u8(crc, *at);
    return crc;
  }
#endif
  crc = crc32_iscsi(const_cast<std::uint8_t*>(unsignedData(bytes)), static_cast<int>(bytes.size()), crc);
  leaveAvx();
  return crc;
}

/// Finishes a running CRC into the form that files store.
inline std::uint32_t maskCrc(std::uint32_t crc) {
  return std::rotr(~crc, 15) + 0xA282EAD8U;
}

inline std::uint32_t storedCrc(Bytes bytes) {
  return maskCrc(extendCrc(kCrcStart, bytes));
}

/// `header` must have `kHeaderSize` bytes.
inline std::uint64_t payloadLength(const char* header) {
  auto length = load<std::uint64_t>(header);
  // The walker reads mapped bytes. Having checked a length, it must not be given a fresh one by the compiler.
  asm("" : "+r"(length));
  return length;
}

inline bool isSoundHeader(const char* header) {
  return storedCrc({header, 8}) == load<std::uint32_t>(header + 8);
}

inline bool startsWithHeader(Bytes bytes) {
  return bytes.size() >= kHeaderSize && isSoundHeader(bytes.data());
}

/// `frame` must hold the whole record.
inline bool isSoundPayload(const char* frame, std::uint64_t length) {
  return storedCrc({frame + kHeaderSize, length}) == load<std::uint32_t>(frame + kHeaderSize + length);
}

}  // namespace rs
