#include "core/dataset/scan.h"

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

}  // namespace rs
