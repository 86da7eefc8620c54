#include "core/records/indexer.h"

#include <algorithm>

#include <xxhash.h>

#include "core/base/parallel.h"
#include "core/base/record_set.h"
#include "core/records/file_format.h"
#include "core/records/walker.h"

namespace rs {
namespace {

// A short first stretch puts the first records on screen at once, even from a slow disk.
constexpr std::uint64_t kFirstStretch = 256 << 10;
constexpr std::uint64_t kStretch = 16 << 20;

/// The mapping itself, with no copy. The walker only checksums what it sees, and reads each length once.
class MappedSource final : public ByteSource {
 public:
  explicit MappedSource(const FileAccess& file) : bytes_(*file.file().mapping()) {}

  Bytes view(std::uint64_t offset, std::size_t /*wanted*/) override {
    return offset < bytes_.size() ? bytes_.substr(offset) : Bytes();
  }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return bytes_.size(); }

 private:
  Bytes bytes_;
};

/// Of the file's first `length` bytes.
std::uint64_t hashEdges(FileAccess& file, std::uint64_t length) {
  constexpr std::uint64_t kEdge = 4096;
  const std::size_t edge = std::min(length, kEdge);
  FileSource source(file, length);
  const std::uint64_t ofEnd = XXH3_64bits(source.slice(length - edge, edge).data(), edge);
  return XXH3_64bits_withSeed(source.slice(0, edge).data(), edge, ofEnd);
}

void report(const FileIndex& index, const FileAccess& file, const IndexOptions& options) {
  if (options.onProgress && !file.stop().stop_requested() && file.status()) options.onProgress(index);
}

/// Walks a stretch from the first thing in it that looks like a header. Nothing if none is near its start.
std::optional<std::pair<std::uint64_t, RecordLayout>> guessStretch(const FileAccess& file, Range stretch,
                                                                   const IndexOptions& options) {
  constexpr std::uint64_t kSearched = 2 << 20;
  MappedSource source(file);
  RecordLayout layout;
  const auto first =
      Walker(source, layout, options.stop).findHeader(stretch.begin, std::min(stretch.end, stretch.begin + kSearched));
  if (!first) return std::nullopt;
  layout.end.offset = *first;
  file.file().prepare(stretch.begin, stretch.size());
  Walker(source, layout, options.stop).walkTo(stretch.end);
  if (!options.keepPages) file.file().release(stretch.begin, stretch.size());
  return std::pair(*first, std::move(layout));
}

/// Stretches are walked in parallel from guessed starts. A guess counts only if the walk before it ends there.
void indexMapped(FileIndex& index, const FileAccess& file, const IndexOptions& options) {
  const std::uint64_t size = file.size();
  std::vector<Range> stretches;
  for (std::uint64_t at = index.layout.end.offset; at < size; at = stretches.back().end) {
    stretches.push_back({at, std::min(size, at + (at == 0 ? kFirstStretch : kStretch))});
  }
  const auto work = [&](std::size_t piece, std::size_t) -> Delivery {
    const Range stretch = stretches[piece];
    return [&, stretch, guess = guessStretch(file, stretch, options)] {
      if (guess && guess->first == index.layout.end.offset) {
        index.layout.append(guess->second);
      } else {
        MappedSource source(file);
        Walker(source, index.layout, options.stop).walkTo(stretch.end);
      }
      index.bytesDone = index.layout.end.offset;
      if (index.bytesDone < size) report(index, file, options);
    };
  };
  runInOrder(stretches.size(), work, options.stop, {.threads = options.threads});
  index.complete = index.layout.end.offset == size;
}

/// Walks through a file once, from `index.layout.end`.
class SequentialIndexer {
 public:
  SequentialIndexer(FileIndex& index, FileAccess& file, const IndexOptions& options)
      : index_(index), file_(file), options_(options), plain_(file, file.size(), kFirstStretch) {
    if (index.compression != Compression::None)
      compressed_.emplace(file, file.size(), index.compression, index.stream, options.checkpointSpacing);
  }

  void walkTo(std::uint64_t limit) {
    // Decoding is most of the work and cannot be split, so all else is left to this thread.
    if (compressed_ && options_.threads > 1 && formatOf(index_.compression).isSlow() && file_.size() > kFirstStretch)
      compressed_->readAhead();
    Walker walker(source(), index_.layout, file_.stop());
    for (std::uint64_t stretch = kFirstStretch; index_.layout.end.offset < limit && advance(walker, stretch);)
      stretch = limit == UINT64_MAX ? kStretch : kFirstStretch;
  }

  /// Reads no further than it must.
  void walkToRecord(std::uint64_t count) {
    Walker walker(source(), index_.layout, file_.stop());
    while (index_.records() + 1 < count && walker.walkTo(index_.layout.end.offset + 1)) {
    }
    // A step may take a gap, and no record.
    while (advance(walker, 1) && index_.records() < count) {
    }
    const std::uint64_t end = index_.layout.end.offset;
    if (index_.complete || file_.stop().stop_requested()) return;
    if (end == source().size()) return void(advance(walker, 1));
    if (!compressed_) return;
    // The decoder has run ahead of the records.
    std::erase_if(index_.stream.faults, [end](const StreamFault& fault) { return fault.offset >= end; });
    index_.bytesDone = static_cast<std::uint64_t>(static_cast<double>(index_.bytesDone) * static_cast<double>(end) /
                                                  static_cast<double>(compressed_->decodedOffset()));
  }

  /// The threads take turns to walk a stretch, and each then passes on the records that it has copied.
  void walkInBatches() {
    constexpr std::uint64_t kBytesOfAllBatches = 64 << 20;
    const std::uint64_t stretch = std::min(kStretch, kBytesOfAllBatches / threadCount());
    std::vector<RecordBatch> batches(options_.threads);
    RecordBatch* filling = nullptr;
    Walker walker(source(), index_.layout, file_.stop(),
                  [&](std::uint64_t first, Bytes frames) { filling->add(first, frames); });
    bool ended = false;
    const auto next = [&](std::size_t thread) -> Work {
      if (ended) return nullptr;
      filling = &batches[thread];
      filling->clear();
      filling->records.begin = index_.records();
      filling->last = ended = !advance(walker, stretch);
      filling->records.end = index_.records();
      if (file_.stop().stop_requested()) return nullptr;
      return [this, &batch = *filling] { return options_.onBatch(batch); };
    };
    runPipeline(next, file_.stop(), {.threads = options_.threads});
  }

 private:
  ByteSource& source() { return compressed_ ? static_cast<ByteSource&>(*compressed_) : plain_; }

  /// False at the end.
  bool advance(Walker& walker, std::uint64_t bytes) {
    const bool more = walker.walkTo(index_.layout.end.offset + bytes);
    if (compressed_) index_.stream = compressed_->map();
    const std::uint64_t done = compressed_ ? compressed_->compressedOffset() : index_.layout.end.offset;
    file_.file().release(index_.bytesDone, std::max(index_.bytesDone, done) - index_.bytesDone);
    index_.bytesDone = done;
    if (more) {
      report(index_, file_, options_);
      return true;
    }
    index_.complete = !file_.stop().stop_requested();
    // With only empty members after it, TensorFlow loses nothing.
    std::erase_if(index_.stream.faults, [&](const StreamFault& fault) {
      return fault.kind == StreamFault::Kind::FalseEnd && fault.offset == index_.layout.end.offset;
    });
    return false;
  }

  FileIndex& index_;
  FileAccess& file_;
  const IndexOptions& options_;
  FileSource plain_;
  std::optional<CompressedSource> compressed_;
};

bool foundNoHeader(const FileIndex& index) {
  const std::vector<Damage>& damage = index.layout.damage;
  return index.records() == 0 && damage.size() == 1 && damage[0].kind == Damage::Kind::BadHeader;
}

FileIndex emptyIndex(FileFormat format) {
  return {.compression = format.compression, .foreign = std::move(format.foreign)};
}

Result<FileIndex> indexRest(FileIndex index, FileAccess& file, const IndexOptions& options,
                            std::uint64_t limit = UINT64_MAX) {
  index.version = file.file().version();
  if (!file.file().isRemote()) index.edgeHash = hashEdges(file, file.size());
  if (index.foreign) {
    index.complete = true;
  } else if (options.maxRecords != UINT64_MAX) {
    SequentialIndexer(index, file, options).walkToRecord(options.maxRecords);
  } else if (options.onBatch) {
    SequentialIndexer(index, file, options).walkInBatches();
  } else if (index.compression == Compression::None && file.file().mapping() && limit == UINT64_MAX) {
    indexMapped(index, file, options);
  } else {
    SequentialIndexer(index, file, options).walkTo(limit);
  }
  if (const Status read = file.status(); !read) return fail(read);
  if (index.complete) index.bytesDone = file.size();
  if (!index.complete || !foundNoHeader(index)) return index;
  return indexRest(emptyIndex(formatOfHeaderless(file, index.compression)), file, options, limit);
}

}  // namespace

Result<FileIndex> indexFile(const RandomAccessFile& file, const IndexOptions& options) {
  FileAccess access(file, options.stop);
  return indexRest(emptyIndex(detectFormat(access)), access, options);
}

Result<FileIndex> indexFileStart(const RandomAccessFile& file, std::uint64_t bytes, const std::stop_token& stop) {
  FileAccess access(file, stop);
  return indexRest(emptyIndex(detectFormat(access)), access, {.stop = stop}, bytes);
}

Result<FileIndex> indexUpTo(FileIndex index, const RandomAccessFile& file, std::uint64_t records,
                            const std::stop_token& stop) {
  if (index.complete || index.records() >= records) return index;
  return extendIndex(std::move(index), file, {.stop = stop, .maxRecords = std::min(records, UINT64_MAX - 1)});
}

Result<std::uint64_t> edgeHashOf(const RandomAccessFile& file, const std::stop_token& stop) {
  FileAccess access(file, stop);
  const std::uint64_t hash = hashEdges(access, file.size());
  return access.status().map([hash] { return hash; });
}

bool hasOnlyGrown(const FileIndex& index, const RandomAccessFile& file) {
  FileAccess access(file);
  return !file.isRemote() && file.version().sameFile(index.version) && file.size() > index.version.size &&
         hashEdges(access, index.version.size) == index.edgeHash && access.status();
}

Result<FileIndex> extendIndex(FileIndex index, const RandomAccessFile& file, const IndexOptions& options) {
  // The first few bytes may have been too few to tell the format.
  if (index.records() == 0) return indexFile(file, options);
  index.complete = false;
  index.layout.rewindToSettled();
  // Faults past the last checkpoint that we can start from are met again, or were only the file's former end.
  std::erase_if(index.stream.checkpoints, [&](const Checkpoint& at) { return at.offset > index.layout.end.offset; });
  const std::uint64_t kept = index.stream.checkpoints.empty() ? 0 : index.stream.checkpoints.back().offset;
  std::erase_if(index.stream.faults, [&](const StreamFault& fault) {
    return fault.offset > kept || fault.isCut() || fault.kind == StreamFault::Kind::FalseEnd;
  });
  FileAccess access(file, options.stop);
  return indexRest(std::move(index), access, options);
}

}  // namespace rs
