// Walks over records, verifying both checksums, and finds its way past damage in time linear in the bytes.
// A walker borrows its source and belongs to one thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>

#include "core/records/file_index.h"

namespace rs {

class Walker {
 public:
  /// Gets the frames of sound records that follow one another, and the number of the first.
  using Sink = std::function<void(std::uint64_t first, Bytes frames)>;

  /// Goes on from `layout.end`, adding to `layout`.
  Walker(ByteSource& source, RecordLayout& layout, std::stop_token stop, Sink sink = {});

  /// Takes every record and gap that starts before `limit`. False once the bytes have ended or a stop has come.
  bool walkTo(std::uint64_t limit);

  /// The first sound header that starts in [from, limit).
  std::optional<std::uint64_t> findHeader(std::uint64_t from, std::uint64_t limit);

 private:
  enum class Payload : std::uint8_t { Sound, Bad, CutOff };

  void takeSoundRun(std::uint64_t limit);
  bool takeOne();
  Payload checkPayload(std::uint64_t length);
  void takeBadPayload(std::uint64_t length);
  std::optional<std::uint64_t> findRunEndingAt(std::uint64_t from, std::uint64_t end);
  bool takeGap(Damage::Kind kind, std::optional<std::uint64_t> next, std::uint64_t announced);
  void takeRecord(std::uint64_t next);
  [[nodiscard]] bool markIsDue(const Mark& place) const {
    return place.record >= due_.record || place.offset >= due_.offset;
  }

  ByteSource& source_;
  RecordLayout& layout_;
  std::stop_token stop_;
  Sink sink_;
  std::uint64_t start_;
  /// The next mark is due at this record or this offset, whichever comes first.
  Mark due_;
  /// Bytes that were read as a damaged payload and then read again.
  std::uint64_t reread_ = 0;
};

}  // namespace rs
