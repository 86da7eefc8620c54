#include "core/records/walker.h"

#include <algorithm>
#include <array>

#include "core/records/framing.h"

namespace rs {
namespace {

// 100M small records need 6 MB of marks, and finding a record walks at most this far.
constexpr Mark kMarkSpacing{.record = 256, .offset = 256 << 10};
// Longer payloads are checked piece by piece, so that indexing never holds one whole.
constexpr std::uint64_t kWalkPiece = 16 << 20;

}  // namespace

Walker::Walker(ByteSource& source, RecordLayout& layout, std::stop_token stop, Sink sink)
    : source_(source), layout_(layout), stop_(std::move(stop)), sink_(std::move(sink)), start_(layout.end.offset) {}

bool Walker::walkTo(std::uint64_t limit) {
  while (!stop_.stop_requested()) {
    takeSoundRun(limit);
    if (layout_.end.offset >= limit) return true;
    if (!takeOne()) break;
  }
  return false;
}

/// The hot loop: sound records that lie whole in the bytes at hand.
void Walker::takeSoundRun(std::uint64_t limit) {
  const std::uint64_t first = layout_.end.record;
  Mark place = layout_.end;
  const Bytes bytes = source_.view(place.offset, kHeaderSize);
  const char* at = bytes.data();
  const char* const end = at + bytes.size();
  while (place.offset < limit && end - at >= static_cast<std::ptrdiff_t>(kFrameOverhead)) {
    const std::uint64_t length = payloadLength(at);
    if (length > std::min<std::uint64_t>(end - at - kFrameOverhead, kWalkPiece)) break;
    fetchAhead({at, length + kFrameOverhead});
    if (!isSoundHeader(at) || !isSoundPayload(at, length)) break;
    if (markIsDue(place)) [[unlikely]] {
      layout_.end = place;
      takeRecord(place.offset + length + kFrameOverhead);
    }
    at += length + kFrameOverhead;
    place = {place.record + 1, place.offset + length + kFrameOverhead};
  }
  layout_.end = place;
  if (sink_ && place.record != first) sink_(first, {bytes.data(), at});
}

bool Walker::takeOne() {
  const std::uint64_t offset = layout_.end.offset;
  const Bytes head = source_.view(offset, kHeaderSize);
  if (head.empty()) return false;
  if (head.size() < kHeaderSize) return takeGap(Damage::Kind::Truncated, std::nullopt, 0);
  if (!isSoundHeader(head.data())) return takeGap(Damage::Kind::BadHeader, findHeader(offset + 1, UINT64_MAX), 0);

  const std::uint64_t length = payloadLength(head.data());
  const Payload payload = checkPayload(length);
  if (stop_.stop_requested()) return false;
  if (payload == Payload::CutOff) {
    const auto next = findHeader(offset + kHeaderSize, UINT64_MAX);
    return takeGap(next ? Damage::Kind::BadLength : Damage::Kind::Truncated, next, length);
  }
  if (payload == Payload::Bad) {
    takeBadPayload(length);
  } else {
    if (sink_) sink_(layout_.end.record, source_.slice(offset, length + kFrameOverhead));
    takeRecord(offset + length + kFrameOverhead);
  }
  return true;
}

Walker::Payload Walker::checkPayload(std::uint64_t length) {
  const std::uint64_t offset = layout_.end.offset;
  const std::uint64_t end = offset + kFrameOverhead + std::min<std::uint64_t>(length, INT64_MAX);
  if (end > source_.size().value_or(UINT64_MAX)) return Payload::CutOff;
  if (length > kMaxRecordSize) return source_.view(end - 1, 1).empty() ? Payload::CutOff : Payload::Bad;
  if (length <= kWalkPiece) {
    // With the next header too, so that looking into damage never has to decompress anew.
    const Bytes frame = source_.view(offset, length + kFrameOverhead + kHeaderSize);
    if (frame.size() < length + kFrameOverhead) return Payload::CutOff;
    return isSoundPayload(frame.data(), length) ? Payload::Sound : Payload::Bad;
  }
  std::uint32_t crc = kCrcStart;
  const std::uint64_t crcOffset = end - sizeof crc;
  for (std::uint64_t at = offset + kHeaderSize; at < crcOffset;) {
    const Bytes piece = source_.view(at, 1).substr(0, std::min(kWalkPiece, crcOffset - at));
    if (piece.empty() || stop_.stop_requested()) return Payload::CutOff;
    crc = extendCrc(crc, piece);
    at += piece.size();
  }
  const Bytes stored = source_.view(crcOffset, sizeof crc);
  if (stored.size() < sizeof crc) return Payload::CutOff;
  return maskCrc(crc) == load<std::uint32_t>(stored.data()) ? Payload::Sound : Payload::Bad;
}

void Walker::takeBadPayload(std::uint64_t length) {
  const Mark place = layout_.end;
  const std::uint64_t announcedEnd = place.offset + length + kFrameOverhead;
  std::uint64_t next = announcedEnd;
  // If no record follows where one should, bytes may be missing, and the next record lies inside this one's length.
  // Looking there is rationed, or headers nested in each other's payloads would take quadratic time.
  const Bytes following = source_.view(announcedEnd, kHeaderSize);
  const bool mayLookBack = reread_ <= 4 * (place.offset - start_) + 4 * kWalkPiece;
  if (following.empty() || startsWithHeader(following)) {
    // One may follow by chance. Records that are kept inside a payload end before its checksum, and not here.
    if (length <= kWalkPiece && mayLookBack)
      next = findRunEndingAt(place.offset + kHeaderSize, announcedEnd).value_or(announcedEnd);
  } else if (mayLookBack) {
    next = findHeader(place.offset + kHeaderSize, announcedEnd).value_or(announcedEnd);
  }
  reread_ += announcedEnd - next;
  layout_.addDamage({.kind = length > kMaxRecordSize ? Damage::Kind::Oversized : Damage::Kind::BadPayload,
                     .start = place,
                     .records = 1,
                     .bytes = next - place.offset,
                     .announced = length});
  takeRecord(next);
  if (next != announcedEnd) due_ = {};
}

/// Where records start that follow one another exactly up to `end`.
std::optional<std::uint64_t> Walker::findRunEndingAt(std::uint64_t from, std::uint64_t end) {
  while (const auto first = findHeader(from, end)) {
    for (std::uint64_t at = *first; at + kFrameOverhead <= end;) {
      const Bytes head = source_.view(at, kHeaderSize);
      if (!startsWithHeader(head) || payloadLength(head.data()) > end - at - kFrameOverhead) break;
      from = at;
      at += payloadLength(head.data()) + kFrameOverhead;
      if (at == end) return first;
    }
    from = std::max(from, *first) + 1;
  }
  return std::nullopt;
}

/// With no `next` header, the gap runs to the end.
bool Walker::takeGap(Damage::Kind kind, std::optional<std::uint64_t> next, std::uint64_t announced) {
  if (stop_.stop_requested()) return false;
  const Mark place = layout_.end;
  if (!layout_.unsettled && (!next || kind == Damage::Kind::BadLength)) layout_.unsettled = place;
  layout_.end.offset = next.value_or(source_.size().value_or(place.offset));
  layout_.addDamage({.kind = kind, .start = place, .bytes = layout_.end.offset - place.offset, .announced = announced});
  due_ = {};
  return next.has_value();
}

void Walker::takeRecord(std::uint64_t next) {
  const Mark place = layout_.end;
  if (markIsDue(place)) {
    layout_.marks.push_back(place);
    due_ = {place.record + kMarkSpacing.record, place.offset + kMarkSpacing.offset};
  }
  layout_.end = {place.record + 1, next};
}

std::optional<std::uint64_t> Walker::findHeader(std::uint64_t from, std::uint64_t limit) {
  while (from < limit && !stop_.stop_requested()) {
    const Bytes bytes = source_.view(from, kHeaderSize).substr(0, kWalkPiece);
    if (bytes.size() < kHeaderSize) break;
    const std::size_t places = std::min<std::uint64_t>(bytes.size() - kHeaderSize + 1, limit - from);
    for (std::size_t at = 0; at < places; ++at) {
      // A length that we could read has four zero bytes on top. With the checksum that makes 64 bits of evidence.
      if (load<std::uint32_t>(&bytes[at + 4]) != 0) continue;
      if (isSoundHeader(&bytes[at])) return from + at;
      // Lost disk blocks read as zeros, and twelve of those are no header.
      constexpr std::array<char, 64> kZeros{};
      if (bytes.substr(at).starts_with(Bytes(kZeros.data(), kZeros.size()))) at += kZeros.size() - kHeaderSize;
    }
    from += places;
  }
  return std::nullopt;
}

}  // namespace rs
