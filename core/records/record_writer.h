// Writes a file of records from pieces that are compressed side by side. Any thread packs; one at a time writes.
#pragma once

#include "core/base/output.h"
#include "core/records/compression/compression.h"
#include "core/records/compression/gzip_pieces.h"

namespace rs {

/// Appends the payload with its length and checksums.
void appendFramed(std::string& frames, Bytes payload);

struct PackedRecords {
  /// Hadoop's Snappy is written as TensorFlow's.
  static PackedRecords of(Compression compression, std::string frames);

  /// Whatever the compression, `deflated` has the bytes to write, and `size` is that of the frames.
  GzipPiece piece;
};

class RecordWriter {
 public:
  static Result<RecordWriter> create(const Path& path, Compression compression,
                                     Durability durability = Durability::Synced);

  Status add(const PackedRecords& records);
  Status commit();

 private:
  std::unique_ptr<OutputFile> file_;
  Compression compression_ = Compression::None;
  GzipJoiner joiner_;
  std::uint32_t adler_ = 1;
};

}  // namespace rs
