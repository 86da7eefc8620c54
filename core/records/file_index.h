// Where one file's records and damage are. A plain value; shared between threads only once it is const.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/records/compression/compressed_source.h"
#include "core/records/file_format.h"

namespace rs {

/// A record, numbered within its file, and where it starts in the uncompressed bytes.
struct Mark {
  std::uint64_t record = 0;
  std::uint64_t offset = 0;

  bool operator==(const Mark&) const = default;
};

struct Damage {
  enum class Kind : std::uint8_t {
    /// Records whose payload fails its checksum.
    BadPayload,
    /// A record longer than `kMaxRecordSize`.
    Oversized,
    /// A gap: bytes with no sound header.
    BadHeader,
    /// A gap: a header that announces more than the file has left, with sound records after it.
    BadLength,
    /// A gap: the file ends inside a record.
    Truncated,
  };

  Kind kind = Kind::BadPayload;
  /// The first damaged record, or the one after the gap; and where the damage starts.
  Mark start;
  /// Damaged records in a row. A gap has none.
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
  /// The payload length in the header, where that is sound.
  std::uint64_t announced = 0;

  [[nodiscard]] bool isGap() const { return records == 0; }
};

/// What walking over a stretch of a file finds. Both lists are in ascending order.
struct RecordLayout {
  /// Sparse. From a mark, each record follows the one before it until the next mark.
  std::vector<Mark> marks;
  std::vector<Damage> damage;
  /// The number of records, and the offset at which the walk stands.
  Mark end;
  /// Where to walk again if the file grows: the first place at which its end mattered. Unset if it did not.
  std::optional<Mark> unsettled;

  /// Adds a stretch that starts at `end.offset` and numbers its own records from 0.
  void append(const RecordLayout& next);
  void addDamage(const Damage& found);
  /// Forgets what a longer file could change.
  void rewindToSettled();
  /// Null if the record is sound.
  [[nodiscard]] const Damage* damageOf(std::uint64_t record) const;
};

struct FileIndex {
  FileVersion version;
  /// Of the file's first and last bytes, to tell appending from rewriting.
  std::uint64_t edgeHash = 0;
  Compression compression = Compression::None;
  ForeignFormat foreign;
  RecordLayout layout;
  StreamMap stream;
  /// Bytes of the file on disk that have been indexed.
  std::uint64_t bytesDone = 0;
  bool complete = false;
  /// It is `complete` only for a dataset of the files' first records: the file goes on.
  bool isHead = false;

  [[nodiscard]] std::uint64_t records() const { return layout.end.record; }
};

}  // namespace rs
