#include "core/dataset/first_pass.h"

#include <atomic>

#include "core/base/log.h"
#include "core/dataset/translation.h"
#include "core/records/index_cache.h"

namespace rs {
namespace {

/// The starts of a few files, as a dataset to sample from. Null unless most of them need a pass that is costly: a
/// mapped plain file is indexed many times faster than it is scanned.
Result<DatasetPtr> previewOf(const FileList& list, const OpenOptions& options) {
  constexpr std::size_t kMaxFiles = 8;
  constexpr std::uint64_t kBytesOfAll = 4 << 20;
  constexpr std::uint64_t kMinCostlyBytes = 1 << 20;
  const std::size_t count = std::min(kMaxFiles, list.files.size());
  std::vector<std::pair<ListedFile, FilePtr>> files;
  std::uint64_t allBytes = 0;
  std::uint64_t costlyBytes = 0;
  for (std::size_t place = 0; place < count; ++place) {
    const ListedFile& listed = list.files[place * list.files.size() / count];
    const auto file = listed.open();
    if (!file) continue;
    files.emplace_back(listed, *file);
    FileAccess access(**file, options.stop);
    const FileFormat format = detectFormat(access);
    if (const Status read = access.status(); !read && read.error().remedy == Remedy::TryAgain) return fail(read);
    if (format.foreign) continue;
    allBytes += access.size();
    const bool costly = format.compression != Compression::None || !(*file)->mapping();
    if (costly && (options.verifyAgain || !IndexCache().load((*file)->version(), UINT64_MAX)))
      costlyBytes += access.size();
  }
  if (costlyBytes * 2 <= allBytes || costlyBytes * list.files.size() < kMinCostlyBytes * count) return nullptr;

  auto previewed = std::make_shared<FileList>(FileList{.closed = list.closed});
  std::vector<std::shared_ptr<const Shard>> shards;
  for (const auto& [listed, file] : files) {
    auto index = indexFileStart(*file, kBytesOfAll / count, options.stop);
    if (!index && index.error().remedy == Remedy::TryAgain) return fail(index);
    if (!index) return nullptr;
    previewed->files.push_back(listed);
    shards.push_back(std::make_shared<const Shard>(Shard{listed, std::move(*index)}));
  }
  return std::make_shared<const Dataset>(std::move(previewed), std::move(shards));
}

AccumulatorPtr accumulateBatch(const Accumulator& accumulator, const RecordBatch& batch, PieceInfo piece,
                               const std::stop_token& stop) {
  const std::size_t file = piece.file;
  piece.ids = {RecordId::of(file, batch.records.begin).bits,
               (batch.last ? RecordId::of(file + 1, 0) : RecordId::of(file, batch.records.end)).bits};
  piece.minRecords = batch.records.end;
  AccumulatorPtr fork = accumulator.fork();
  fork->begin(piece);
  std::uint64_t sound = 0;
  batch.forEach([&](std::uint64_t number, Bytes payload) {
    fork->add({RecordId::of(file, number), payload});
    ++sound;
    return !stop.stop_requested();
  });
  fork->end(batch.records.size() - sound);
  return fork;
}

}  // namespace

Result<FirstPass> openAndScan(FileList list, const AccumulatorMaker& make, const OpenOptions& options) {
  const Result<DatasetPtr> preview = list.head == 0 && !list.translator ? previewOf(list, options) : nullptr;
  if (!preview) return fail(preview);
  const AccumulatorPtr total = *preview && !translatorOf(**preview, options.stop) ? make(*preview) : nullptr;
  if (!total)
    return openDataset(std::move(list), options).map([](const DatasetPtr& dataset) { return FirstPass{dataset}; });

  logVerbose("scanning the records as they are indexed");
  std::atomic<bool> refused = false;
  const auto merging = [&refused](AccumulatorPtr into, AccumulatorPtr part) -> Delivery {
    return [&refused, into = std::move(into), part = std::move(part)] {
      if (refused || !into->accepts(*part)) {
        refused = true;
      } else {
        into->merge(*part);
      }
    };
  };
  // Each file has an accumulator of its own, which is dropped if the file turns out to be unreadable.
  const auto visitorOf = [&, fileCount = list.files.size()](std::size_t file) {
    const AccumulatorPtr ofFile = total->fork();
    const auto onBatch = [&, ofFile, piece = PieceInfo{file, fileCount}](const RecordBatch& batch) {
      return refused ? Delivery() : merging(ofFile, accumulateBatch(*ofFile, batch, piece, options.stop));
    };
    return FileVisitor{onBatch, merging(total, ofFile)};
  };
  const auto dataset = openDataset(std::move(list), options, visitorOf);
  if (!dataset) return fail(dataset);
  if (refused) logVerbose("the pieces of the scan kept different keys or shapes, so it is done again");
  return FirstPass{*dataset, refused || options.stop.stop_requested() ? nullptr : total};
}

}  // namespace rs
