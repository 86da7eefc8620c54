// The one way to go through many records: in parallel pieces, whose results are merged in order, so that nothing
// depends on the number of threads. Blocks its caller; usable on any thread.
#pragma once

#include <functional>
#include <stop_token>

#include "core/base/parallel.h"
#include "core/base/record_bitmap.h"
#include "core/dataset/accumulator.h"
#include "core/dataset/record_reader.h"

namespace rs {

struct ScanOptions {
  /// After a stop, the pieces that were merged are the first ones, each of them whole.
  std::stop_token stop;
  /// Gets the share of records done after each merge. One call at a time, on any thread.
  std::function<void(double)> onProgress;
  std::size_t threads = threadCount();
  std::uint64_t pieceBytes = Dataset::kChunkBytes;
  /// Records to pass over, if any. Must outlive the scan.
  const RecordBitmap* skipped = nullptr;
};

/// Some megabytes of records, all in one file. Valid until its delivery has run.
class Piece {
 public:
  Piece(const Dataset& dataset, RecordSet records, std::stop_token stop);

  [[nodiscard]] std::size_t shard() const { return dataset_.shardOf(records_.ranges().front().begin); }
  [[nodiscard]] const RecordSet& records() const { return records_; }
  /// Damaged records are visited too. If the file cannot be read, the scan fails and the delivery is dropped.
  void forEach(absl::FunctionRef<void(const Record&)> visit);
  [[nodiscard]] const Status& status() const { return status_; }

 private:
  const Dataset& dataset_;
  RecordSet records_;
  std::stop_token stop_;
  Status status_;
};

/// Runs `work` on several pieces at once, and what it returns one at a time, in record order.
Status scan(const Dataset& dataset, const RecordSet& records, const std::function<Delivery(Piece&)>& work,
            const ScanOptions& options = {});

/// Gives the records to `accumulator`.
Status scan(const Dataset& dataset, const RecordSet& records, Accumulator& accumulator, ScanOptions options = {});

/// A fork of `accumulator` that has had the piece, which is one of a scan of `records`.
std::unique_ptr<Accumulator> accumulatePiece(const Dataset& dataset, const RecordSet& records, Piece& piece,
                                             const Accumulator& accumulator);

}  // namespace rs
