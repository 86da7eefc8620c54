// What a scan feeds: state that is made of records, and merges.
#pragma once

#include <memory>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/record_set.h"
#include "core/dataset/record_id.h"

namespace rs {

/// A record whose checksums hold. The payload lies in its frame, and is valid only during the call that gets it.
struct SoundRecord {
  RecordId id;
  Bytes payload;
  /// As in `Record`.
  Bytes original;

  [[nodiscard]] Bytes stored() const { return original.data() != nullptr ? original : payload; }
};

/// Where a piece of a scan lies. Its records are all in one file.
struct PieceInfo {
  std::size_t file = 0;
  std::size_t fileCount = 1;
  /// The bits of the ids that it answers for: no other piece has a record among them. Neighbours' ranges touch.
  Range ids;
  /// The dataset has at least this many records.
  std::uint64_t minRecords = 0;
  /// Whether nothing may be pooled between files, since others may later come between them.
  bool keepsFilesApart = false;
  /// Varies which of the file's values are sampled.
  std::uint64_t salt = 0;
};

/// A scan forks an accumulator for each piece, gives the fork the piece's records in order, and merges it back.
///
/// An accumulator knows records by their ids, borrows none of their bytes, and reads nothing when it finishes. Its
/// result is the same however the records were split, and in whatever order and grouping the parts were merged. One
/// thread at a time, except that `fork` may be called during `merge`.
template <class Input>
class AccumulatorOf {
 public:
  AccumulatorOf() = default;
  AccumulatorOf(const AccumulatorOf&) = delete;
  AccumulatorOf& operator=(const AccumulatorOf&) = delete;
  virtual ~AccumulatorOf() = default;

  /// An empty one with the same settings. It may skip work that this one has made needless, so must end up in it.
  [[nodiscard]] virtual std::unique_ptr<AccumulatorOf> fork() const = 0;

  /// A new fork gets one piece.
  virtual void begin(const PieceInfo& /*piece*/) {}
  virtual void add(const Input& record) = 0;
  virtual void end(std::uint64_t /*damagedRecords*/) {}

  /// `other` is of the same class. False if its settings differ, or if a limit made it leave out something that this
  /// one counts. Its records must then be given to a new fork.
  [[nodiscard]] virtual bool accepts(const AccumulatorOf& other) const = 0;
  /// `other` is of no further use.
  virtual void merge(AccumulatorOf& other) = 0;
};

using Accumulator = AccumulatorOf<SoundRecord>;
using AccumulatorPtr = std::shared_ptr<Accumulator>;

/// One that feeds all of these in one pass.
AccumulatorPtr groupOf(std::vector<AccumulatorPtr> members);

/// Feeds `inner` so that its state holds under any other numbering of the files. `salts` has a number for each file.
AccumulatorPtr keepingFilesApart(AccumulatorPtr inner, std::vector<std::uint64_t> salts);

}  // namespace rs
