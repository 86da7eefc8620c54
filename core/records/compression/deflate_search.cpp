#include <algorithm>
#include <array>

#include "core/records/compression/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

namespace rs {
namespace {

/// Unlike ISA-L, zlib can stop after a block's header, and it refuses codes that are incomplete.
class TrialInflater {
 public:
  explicit TrialInflater(int windowBits) {
    if (inflateInit2(&stream_, windowBits) != Z_OK) throw std::bad_alloc();
  }
  TrialInflater(const TrialInflater&) = delete;
  TrialInflater& operator=(const TrialInflater&) = delete;
  ~TrialInflater() { inflateEnd(&stream_); }

  /// Whether a block header starts at this bit of the first byte.
  bool readsHeader(Bytes input, int bit) {
    constexpr int kAfterHeader = 256;
    start(input.substr(1, 1024));
    inflatePrime(&stream_, 8 - bit, *unsignedData(input) >> bit);
    return step(Z_TREES) == Z_OK && (stream_.data_type & kAfterHeader) != 0;
  }

  /// Z_STREAM_END, Z_BUF_ERROR if the input ends first, or another error.
  int readAll(Bytes input) {
    start(input);
    int status = Z_OK;
    while (status == Z_OK) status = step(Z_NO_FLUSH);
    return status;
  }

  std::string readStart(Bytes input, std::size_t size) {
    start(input);
    step(Z_NO_FLUSH);
    return {reinterpret_cast<const char*>(discarded_.data()), std::min<std::size_t>(size, stream_.total_out)};
  }

  [[nodiscard]] std::uint64_t consumed() const { return stream_.total_in; }

 private:
  void start(Bytes input) {
    inflateReset(&stream_);
    stream_.next_in = unsignedData(input);
    stream_.avail_in = input.size();
  }
  int step(int flush) {
    stream_.next_out = discarded_.data();
    stream_.avail_out = discarded_.size();
    return inflate(&stream_, flush);
  }

  z_stream stream_{};
  std::array<std::uint8_t, 16 << 10> discarded_{};
};

/// A quick test of a block with its own codes (RFC 1951, section 3.2.7): its counts are in range, and the code for
/// its code lengths is complete.
bool couldStartCodedBlock(Bytes input, int bit) {
  if (input.size() < 16) return false;
  const std::uint64_t head = load<std::uint32_t>(input.data()) >> bit;
  if ((head >> 1 & 3) != 2 || (head >> 3 & 31) > 29 || (head >> 8 & 31) > 29) return false;
  const int lengthsAt = bit + 17;
  std::uint64_t lengths = load<std::uint64_t>(input.data() + lengthsAt / 8) >> (lengthsAt % 8);
  int filled = 0;
  for (std::uint64_t count = (head >> 13 & 15) + 4; count > 0; --count, lengths >>= 3) {
    filled += (128 >> (lengths & 7)) & 127;
  }
  return filled == 128;
}

/// What follows a stored block that starts at its length; nothing if the length and its complement disagree.
std::optional<Bytes> afterStoredBlock(Bytes input) {
  if (input.size() < 4) return std::nullopt;
  const std::size_t length = load<std::uint16_t>(input.data());
  if ((length ^ load<std::uint16_t>(input.data() + 2)) != 0xFFFF || input.size() < 4 + length) return std::nullopt;
  return input.substr(4 + length);
}

}  // namespace

std::optional<DeflateStart> findDeflateStart(FileSource& input, DeflateWrapper wrapper, std::uint64_t from,
                                             std::uint64_t limit) {
  // Two stored blocks, and the header after them.
  constexpr std::uint64_t kBeyond = 132 << 10;
  if (from >= limit) return std::nullopt;
  const Bytes window = input.slice(from, limit - from + kBeyond);
  TrialInflater trial(-MAX_WBITS);
  const auto startsCodedBlock = [&](Bytes rest, int bit) {
    return couldStartCodedBlock(rest, bit) && trial.readsHeader(rest, bit);
  };
  for (std::uint64_t at = from; at < limit; ++at) {
    const Bytes rest = window.substr(at - from);
    if (wrapper == DeflateWrapper::Gzip && startsLikeGzip(rest)) return DeflateStart{.offset = at, .isMember = true};
    for (int bit = 0; bit < 8; ++bit) {
      if (!startsCodedBlock(rest, bit)) continue;
      return DeflateStart{.offset = at + 1,
                          .bits = static_cast<std::uint8_t>(*unsignedData(rest) >> bit),
                          .bitCount = static_cast<std::uint8_t>(8 - bit)};
    }
    // Sixteen bits agree by chance too often, so what comes after a stored block must fit as well.
    const auto after = afterStoredBlock(rest);
    if (!after || after->size() < trailerSize(wrapper)) continue;
    const bool goesOn =
        (*unsignedData(*after) < 2 && afterStoredBlock(after->substr(1))) || startsCodedBlock(*after, 0);
    if (goesOn || isStreamBoundary(after->substr(trailerSize(wrapper)), wrapper)) {
      return DeflateStart{.offset = at, .bits = static_cast<std::uint8_t>(goesOn ? 0 : 1), .bitCount = 8};
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> findOverrunMember(FileSource& input, std::uint64_t from, std::uint64_t end,
                                               std::uint64_t& work, std::uint64_t mostWork) {
  constexpr std::uint64_t kBeyond = 64 << 10;
  TrialInflater trial(MAX_WBITS + 16);
  if (from >= end) return std::nullopt;
  const std::uint64_t tried = end - from + kBeyond;
  const Bytes window = input.slice(from, tried + kGzipMagic.size());
  const Bytes searched = window.substr(0, end - from + kGzipMagic.size() - 1);
  for (auto at = searched.find(kGzipMagic); at != Bytes::npos && work <= mostWork;
       at = searched.find(kGzipMagic, at + 1)) {
    const int status = trial.readAll(window.substr(at, tried - at));
    const std::uint64_t reached = at + trial.consumed();
    work += trial.consumed();
    // A gzip file kept inside a record inflates too, but no other member follows it.
    const bool whole = status == Z_STREAM_END && isStreamBoundary(window.substr(reached), DeflateWrapper::Gzip);
    if (whole || (status == Z_BUF_ERROR && reached == tried)) return from + at;
  }
  return std::nullopt;
}

std::string startOfGzipMember(Bytes input, std::size_t size) {
  return TrialInflater(MAX_WBITS + 16).readStart(input, size);
}

bool isStreamBoundary(Bytes rest, DeflateWrapper wrapper) {
  if (wrapper == DeflateWrapper::Gzip) return kGzipMagic.starts_with(rest.substr(0, kGzipMagic.size()));
  return rest.empty() || startsLikeZlib(rest);
}

std::size_t trailerSize(DeflateWrapper wrapper) {
  return wrapper == DeflateWrapper::Gzip ? 8 : 4;
}

bool startsLikeGzip(Bytes input) {
  // The top three flag bits are reserved, and the ninth byte is 0, 2 or 4 (RFC 1952, section 2.3.1).
  const std::uint8_t* header = unsignedData(input);
  return input.starts_with(kGzipMagic) && (input.size() < 9 || (header[3] < 0x20 && header[8] <= 4));
}

bool startsLikeZlib(Bytes input) {
  // Deflate, a window of at most 32 KiB, no dictionary, and check bits that make a multiple of 31 (RFC 1950).
  const std::uint8_t* header = unsignedData(input);
  return input.size() >= 2 && (header[0] & 0x8F) == 8 && (header[1] & 0x20) == 0 &&
         (header[0] << 8 | header[1]) % 31 == 0;
}

}  // namespace rs
