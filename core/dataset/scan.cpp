#include "core/dataset/scan.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/dataset/peek.h"

namespace rs {

Piece::Piece(const Dataset& dataset, RecordSet records, std::stop_token stop)
    : dataset_(dataset), records_(std::move(records)), stop_(std::move(stop)) {}

void Piece::forEach(absl::FunctionRef<void(const Record&)> visit) {
  status_ = RecordReader(dataset_, stop_).forEach(records_, [&](const Record& record) {
    visit(record);
    return !stop_.stop_requested();
  });
}

Status scan(const Dataset& dataset, const RecordSet& records, const std::function<Delivery(Piece&)>& work,
            const ScanOptions& options) {
  const bool skips = options.skipped != nullptr && dataset.fileList().remote;
  const auto fetching =
      skips ? announceReads(dataset, options.skipped->removedFrom(records)) : announceReads(dataset, records);
  if (!fetching) return fail(fetching);
  std::stop_source halt;
  const std::stop_callback passOn(options.stop, [&] { halt.request_stop(); });
  const std::vector<Range> chunks = dataset.chunks(options.pieceBytes);

  Status status;
  std::uint64_t done = 0;

  const auto runPiece = [&](std::size_t number, std::size_t /*thread*/) -> Delivery {
    RecordSet inChunk = records.within(chunks[number]);
    const std::uint64_t count = inChunk.size();
    if (options.skipped != nullptr) inChunk = options.skipped->removedFrom(inChunk);
    if (inChunk.empty()) return [&, count] { done += count; };
    const auto piece = std::make_shared<Piece>(dataset, std::move(inChunk), halt.get_token());
    return [&, piece, count, delivery = work(*piece)] {
      if (halt.stop_requested()) return;
      if (piece->status()) delivery();
      if (!piece->status() && !halt.stop_requested()) {
        status = piece->status();
        halt.request_stop();
        return;
      }
      done += count;
      if (options.onProgress) options.onProgress(static_cast<double>(done) / static_cast<double>(records.size()));
    };
  };
  runInOrder(chunks.size(), runPiece, halt.get_token(), {.threads = options.threads});
  return status;
}

std::unique_ptr<Accumulator> accumulatePiece(const Dataset& dataset, const RecordSet& records, Piece& piece,
                                             const Accumulator& accumulator) {
  const std::size_t file = piece.shard();
  const std::uint64_t first = piece.records().ranges().front().begin;
  PieceInfo info{file,
                 dataset.shards().size(),
                 {0, dataset.idOf(piece.records().ranges().back().end - 1).bits + 1},
                 dataset.recordCount()};
  // Its ids start right after those of the piece before it.
  if (const auto later = std::ranges::lower_bound(records.ranges(), first, {}, &Range::begin);
      later != records.ranges().begin())
    info.ids.begin = dataset.idOf(std::min(std::prev(later)->end, first) - 1).bits + 1;

  auto fork = accumulator.fork();
  fork->begin(info);
  const std::uint64_t firstInFile = dataset.recordsOf(file).begin;
  std::uint64_t damaged = 0;
  piece.forEach([&](const Record& record) {
    if (record.damage == nullptr)
      return fork->add({RecordId::of(file, record.number - firstInFile), record.payload, record.original});
    ++damaged;
  });
  fork->end(damaged);
  return fork;
}

Status scan(const Dataset& dataset, const RecordSet& records, Accumulator& accumulator, ScanOptions options) {
  logVerbose("scanning {}", counted(records.size(), "record"));
  // Each piece builds its own tables and merges them, so large data gets large pieces.
  std::uint64_t bytes = 0;
  for (const auto& shard : dataset.shards()) bytes += shard->index.layout.end.offset;
  options.pieceBytes = std::clamp(bytes / 32, options.pieceBytes, 4 * options.pieceBytes);
  const auto work = [&](Piece& piece) -> Delivery {
    return [&, fork = AccumulatorPtr(accumulatePiece(dataset, records, piece, accumulator))]() mutable {
      if (!accumulator.accepts(*fork)) fork = accumulatePiece(dataset, records, piece, accumulator);
      if (piece.status() && !options.stop.stop_requested()) accumulator.merge(*fork);
    };
  };
  return scan(dataset, records, work, options);
}

}  // namespace rs
