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
  explicit MappedSource(const MappedFile& file) : bytes_(file.unstableBytes()) {}

  Bytes view(std::uint64_t offset, std::size_t /*wanted*/) override {
    return offset < bytes_.size() ? bytes_.substr(offset) : Bytes();
  }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return bytes_.size(); }

 private:
  Bytes bytes_;
};

std::uint64_t hashEdges(Bytes content) {
  constexpr std::size_t kEdge = 4096;
  const std::size_t edge = std::min(content.size(), kEdge);
  return XXH3_64bits_withSeed(content.data(), edge, XXH3_64bits(content.data() + content.size() - edge, edge));
}

void report(const FileIndex& index, const IndexOptions& options) {
  if (options.onProgress && !options.stop.stop_requested()) options.onProgress(index);
}

/// Walks a stretch from the first thing in it that looks like a header. Nothing if none is near its start.
std::optional<std::pair<std::uint64_t, RecordLayout>> guessStretch(const MappedFile& file, Range stretch,
                                                                   const IndexOptions& options) {
  constexpr std::uint64_t kSearched = 2 << 20;
  MappedSource source(file);
  RecordLayout layout;
  const auto first =
      Walker(source, layout, options.stop).findHeader(stretch.begin, std::min(stretch.end, stretch.begin + kSearched));
  if (!first) return std::nullopt;
  layout.end.offset = *first;
  file.prepare(stretch.begin, stretch.size());
  Walker(source, layout, options.stop).walkTo(stretch.end);
  if (!options.keepPages) file.release(stretch.begin, stretch.size());
  return std::pair(*first, std::move(layout));
}

/// Stretches are walked in parallel from guessed starts. A guess counts only if the walk before it ends there.
void indexPlain(FileIndex& index, const MappedFile& file, const IndexOptions& options) {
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
      if (index.bytesDone < size) report(index, options);
    };
  };
  runInOrder(stretches.size(), work, options.stop, {.threads = options.threads});
  index.complete = index.layout.end.offset == size;
}

void indexCompressed(FileIndex& index, const MappedFile& file, const IndexOptions& options) {
  CompressedSource source(file, file.size(), index.compression, index.stream, options.checkpointSpacing, options.stop);
  // Inflating is most of the work and cannot be split, so all else is left to this thread.
  const bool worthAThread = index.compression != Compression::Snappy && file.size() > kFirstStretch;
  if (options.threads > 1 && worthAThread) source.readAhead();
  Walker walker(source, index.layout, options.stop);
  for (std::uint64_t stretch = kFirstStretch; walker.walkTo(index.layout.end.offset + stretch); stretch = kStretch) {
    index.stream = source.map();
    file.release(index.bytesDone, std::max(index.bytesDone, source.compressedOffset()) - index.bytesDone);
    index.bytesDone = source.compressedOffset();
    report(index, options);
  }
  index.stream = source.map();
  index.complete = !options.stop.stop_requested();
  // With only empty members after it, TensorFlow loses nothing.
  std::erase_if(index.stream.faults, [&](const StreamFault& fault) {
    return fault.kind == StreamFault::Kind::FalseEnd && fault.offset == index.layout.end.offset;
  });
}

bool foundNoHeader(const FileIndex& index) {
  const std::vector<Damage>& damage = index.layout.damage;
  return index.records() == 0 && damage.size() == 1 && damage[0].kind == Damage::Kind::BadHeader;
}

FileIndex indexRest(FileIndex index, const MappedFile& file, const IndexOptions& options) {
  index.identity = file.identity();
  index.edgeHash = hashEdges(file.unstableBytes());
  if (!index.foreign.empty()) {
    index.complete = true;
  } else if (index.compression == Compression::None) {
    indexPlain(index, file, options);
  } else {
    indexCompressed(index, file, options);
  }
  if (index.complete) index.bytesDone = file.size();
  if (index.complete && foundNoHeader(index)) {
    if (index.compression == Compression::None && hasGzipMemberOfRecords(file))
      return indexRest({.compression = Compression::Gzip}, file, options);
    index.foreign = describeHeaderless(file, index.compression);
    index.layout = {};
    index.stream = {};
  }
  return index;
}

}  // namespace

FileIndex indexFile(const MappedFile& file, const IndexOptions& options) {
  FileFormat format = detectFormat(file);
  return indexRest({.compression = format.compression, .foreign = std::move(format.foreign)}, file, options);
}

bool hasOnlyGrown(const FileIndex& index, const MappedFile& file) {
  return file.identity().sameFile(index.identity) && file.identity().size > index.identity.size &&
         hashEdges(file.unstableBytes().substr(0, index.identity.size)) == index.edgeHash;
}

bool stillHolds(const FileIndex& index, const Path& path) {
  const auto now = FileIdentity::of(path);
  if (!now || !now->sameFile(index.identity) || now->sameContent(index.identity)) return true;
  const auto file = MappedFile::open(path);
  return file && hasOnlyGrown(index, **file);
}

FileIndex extendIndex(FileIndex index, const MappedFile& file, const IndexOptions& options) {
  // The first few bytes may have been too few to tell the format.
  if (index.records() == 0) return indexFile(file, options);
  index.complete = false;
  index.layout.rewindToSettled();
  // Faults past the last checkpoint that we can start from are met again, or were only the file's former end.
  std::erase_if(index.stream.checkpoints, [&](const Checkpoint& at) { return at.offset > index.layout.end.offset; });
  const std::uint64_t kept = index.stream.checkpoints.empty() ? 0 : index.stream.checkpoints.back().offset;
  std::erase_if(index.stream.faults, [&](const StreamFault& fault) {
    return fault.offset > kept || fault.kind == StreamFault::Kind::CutShort ||
           fault.kind == StreamFault::Kind::FalseEnd;
  });
  return indexRest(std::move(index), file, options);
}

}  // namespace rs
