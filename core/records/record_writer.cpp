#include "core/records/record_writer.h"

#include <snappy.h>
#include <zlib.h>

#include "core/records/framing.h"

namespace rs {
namespace {

/// The most that TensorFlow's reader takes in one block.
constexpr std::size_t kWrittenSnappyBlock = 256 << 10;

void appendBigEndian(std::string& out, std::uint32_t number) {
  appendRaw(out, __builtin_bswap32(number));
}

}  // namespace

void appendFramed(std::string& frames, Bytes payload) {
  const std::size_t start = frames.size();
  appendRaw<std::uint64_t>(frames, payload.size());
  appendRaw(frames, storedCrc(Bytes(frames).substr(start)));
  frames += payload;
  appendRaw(frames, storedCrc(payload));
}

PackedRecords PackedRecords::of(Compression compression, std::string frames) {
  const std::uint64_t size = frames.size();
  if (compression == Compression::None) return {{std::move(frames), 0, size}};
  if (compression == Compression::Gzip || compression == Compression::Zlib) {
    PackedRecords packed{GzipPiece::of(frames)};
    if (compression == Compression::Zlib) packed.piece.checksum = adler32_z(1, unsignedData(frames), size);
    return packed;
  }
  PackedRecords packed{{.size = size}};
  std::string block;
  // Half the limit, which also holds for what a block grows to if it does not compress.
  for (std::size_t start = 0; start < size; start += kWrittenSnappyBlock / 2) {
    snappy::Compress(&frames[start], std::min(kWrittenSnappyBlock / 2, size - start), &block);
    appendBigEndian(packed.piece.deflated, block.size());
    packed.piece.deflated += block;
  }
  return packed;
}

Result<RecordWriter> RecordWriter::create(const Path& path, Compression compression, Durability durability) {
  auto file = OutputFile::create(path, durability);
  if (!file) return fail(file);
  RecordWriter writer;
  writer.file_ = std::move(*file);
  writer.compression_ = compression;
  const Bytes header = compression == Compression::Gzip   ? GzipJoiner::header()
                       : compression == Compression::Zlib ? "\x78\x9C"
                                                          : "";
  return writer.file_->write(header).map([&] { return std::move(writer); });
}

Status RecordWriter::add(const PackedRecords& records) {
  if (compression_ == Compression::Gzip) joiner_.add(records.piece);
  if (compression_ == Compression::Zlib)
    adler_ = adler32_combine(adler_, records.piece.checksum, static_cast<z_off_t>(records.piece.size));
  return file_->write(records.piece.deflated);
}

Status RecordWriter::commit() {
  std::string trailer = compression_ == Compression::Gzip ? joiner_.trailer() : "";
  if (compression_ == Compression::Zlib) {
    // An empty block that is marked as the last.
    trailer.assign("\x03\0", 2);
    appendBigEndian(trailer, adler_);
  }
  return file_->write(trailer).and_then([this] { return file_->commit(); });
}

}  // namespace rs
