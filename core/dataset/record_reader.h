// Reads records by number. Holds one file open at a time and belongs to one thread; make one for each.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "core/dataset/dataset.h"
#include "core/example/example.h"

namespace rs {

/// Its bytes are the reader's own copy, valid until the reader is next used.
struct Record {
  std::uint64_t number = 0;
  std::size_t shard = 0;
  /// Where the record starts in its file, in uncompressed bytes.
  std::uint64_t offset = 0;
  /// The header, the payload and its checksum, as stored.
  Bytes frame;
  Bytes payload;
  /// Null if the record is sound. The payload of a damaged one may be cut short; that of an oversized one is empty.
  const Damage* damage = nullptr;
  /// Set if the record is another message, which `payload` gives as an Example.
  Bytes original;

  /// What TensorFlow would be given.
  [[nodiscard]] Bytes stored() const { return original.data() != nullptr ? original : payload; }
};

/// What is wrong with a damaged record, as the rest of a sentence that starts with it: "fails its checksum".
std::string damageText(const Damage& damage);

class RecordReader {
 public:
  /// The dataset must outlive the reader. After a stop, reading a compressed file may fail instead of going on.
  explicit RecordReader(const Dataset& dataset, std::stop_token stop = {});
  /// One that translates nothing.
  struct AsStored {};
  RecordReader(const Dataset& dataset, std::stop_token stop, AsStored /*unused*/)
      : RecordReader(dataset, std::move(stop)) {
    translates_ = false;
  }

  /// Cheapest in ascending order. Fails if there is no such record, or if the file is no longer what was indexed.
  Result<Record> read(std::uint64_t number);

  /// Calls `visit` with each of `records` in order, until it returns false. If the file changes meanwhile, the
  /// failure may come only at the end, and what was visited must be thrown away.
  Status forEach(const RecordSet& records, absl::FunctionRef<bool(const Record&)> visit);

  /// The same for a sample, which a file that changes only makes smaller. A failed request joins the `MissedSamples`.
  void sample(const RecordSet& records, absl::FunctionRef<bool(const Record&)> visit);

 private:
  Status enterShardOf(std::uint64_t number);
  bool moveTo(std::uint64_t local);
  bool take(Record& record);
  bool takeFrame(Record& record);
  bool translate(Record& record);
  void releaseKeptPagesSince(std::uint64_t offset) const;
  [[nodiscard]] Status requireUnchanged() const;
  [[nodiscard]] tl::unexpected<Error> changed() const;

  const Dataset* dataset_;
  std::stop_token stop_;
  std::size_t shard_ = 0;
  Range records_;
  const RecordLayout* layout_ = nullptr;
  FilePtr file_;
  std::unique_ptr<FileAccess> access_;
  std::unique_ptr<ByteSource> source_;
  /// Whether this very mapping was indexed moments ago, so that its checksums need no second look.
  bool justVerified_ = false;
  /// The next record in the file, and the first mark at or after it.
  Mark next_;
  std::size_t nextMark_ = 0;
  bool translates_ = true;
  TranslatorPtr translator_;
  std::size_t framesPerRecord_ = 1;
  std::string joined_;
  std::string translated_;
};

/// Copies of the first sound records: at most `count`, and no more once they fill `bytes`.
std::vector<std::string> firstPayloads(const Dataset& dataset, std::size_t count, std::size_t bytes = 32 << 20);

/// What most of the first `kPayloadSample` sound records are.
inline constexpr std::size_t kPayloadSample = 64;
PayloadKind payloadKindOf(const Dataset& dataset);

}  // namespace rs
