#include "core/dataset/open.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>

#include "core/base/log.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/dataset/peek.h"
#include "core/dataset/translation.h"
#include "core/records/index_cache.h"
#include "core/records/indexer.h"

namespace rs {
namespace {

class Opener {
 public:
  Opener(FileList list, const OpenOptions& options)
      : list_(std::make_shared<const FileList>(std::move(list))), options_(options), shards_(list_->files.size()) {
    for (const ListedFile& file : list_->files) {
      if (const auto version = file.version()) totalBytes_ += version->size;
      hasExpected_ = hasExpected_ || file.expected;
    }
  }

  Result<DatasetPtr> run(const std::function<FileVisitor(std::size_t)>& visitorOf) {
    // The start of a file costs a round trip, and hardly any work.
    constexpr std::size_t kHeadsAtOnce = 16;
    const std::size_t count = shards_.size();
    const std::size_t threads = list_->remote && list_->head > 0 ? kHeadsAtOnce : threadCount();
    const std::stop_callback relay(options_.stop, [this] { halt_.request_stop(); });
    const std::shared_ptr<void> fetching = fetchFiles(visitorOf != nullptr);
    Status status;
    const auto work = [&](std::size_t number, std::size_t) -> Delivery {
      const FileVisitor visitor = visitorOf ? visitorOf(number) : FileVisitor();
      // Few files leave threads over for the stretches of each.
      std::size_t own = count < 2 * threads ? threads : 1;
      // A visitor's threads each hold a batch of records.
      if (visitorOf) own = std::min(own, (2 * threads + count - 1) / count);
      auto opened = list_->head > 0 ? openHead(number) : openShard(number, own, visitor);
      if (!opened) {
        const std::scoped_lock lock(mutex_);
        if (halt_.request_stop()) status = fail(opened);
        return nullptr;
      }
      const auto shard = std::make_shared<const Shard>(withElements(std::move(*opened), list_->framesPerRecord));
      place(number, shard);
      return shard->problem.empty() && shard->index.complete ? visitor.onFinished : Delivery();
    };
    // What a visitor has made of a file is held until the files before it are finished.
    runInOrder(count, work, halt_.get_token(), {.threads = threads, .lead = visitorOf ? 4 * threads : count});
    if (stored_) cache_.trim();
    return status.map([this] { return snapshot(); });
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::optional<FileIndex> cachedIndex(const FileVersion& version, bool visited) const {
    if (options_.verifyAgain || visited || !IndexCache::admits(version)) return std::nullopt;
    return cache_.load(version, checkpointSpacingFor(totalBytes_));
  }

  [[nodiscard]] std::shared_ptr<void> fetchFiles(bool visited) const {
    if (!list_->remote || list_->head > 0) return nullptr;
    std::vector<PlannedRead> reads;
    for (const ListedFile& file : list_->files) {
      // Any other file in the folder is most likely refused by its first bytes.
      if (!file.fileSystem->isRemote() || (!file.expected && hasExpected_)) continue;
      if (const auto version = file.version(); version && !cachedIndex(*version, visited))
        reads.push_back({file.path, {0, version->size}});
    }
    return list_->remote->readAhead(reads);
  }

  Result<Shard> openHead(std::size_t number) {
    return shardUpTo({list_->files[number]}, list_->head * list_->framesPerRecord, halt_.get_token())
        .map([](Shard shard) {
          shard.index.isHead = !std::exchange(shard.index.complete, true);

          return shard;
        });
  }

  /// Fails if a request does, which says nothing of the file.
  Result<Shard> openShard(std::size_t number, std::size_t threads, const FileVisitor& visitor) {
    const ListedFile& listed = list_->files[number];
    const auto unreadable = [&](std::string problem) { return Shard{listed, {.complete = true}, std::move(problem)}; };
    const auto file = listed.open();
    if (!file) return unreadable(file.error().message);
    const std::uint64_t spacing = checkpointSpacingFor(totalBytes_);
    const bool cacheable = IndexCache::admits((*file)->version());
    if (auto cached = cachedIndex((*file)->version(), visitor.onBatch != nullptr)) {
      logVerbose("{}: the index is in the cache", listed.path.string());
      return Shard{listed, std::move(*cached)};
    }
    const auto onProgress = [&](const FileIndex& partial) {
      if (options_.onProgress && Clock::now() >= due_.load() && list_->framesPerRecord == 1)
        place(number, std::make_shared<const Shard>(Shard{listed, partial}));
    };
    const bool keeps = keepsMappings() && !visitor.onBatch;
    auto index = indexFile(**file, {threads, spacing, halt_.get_token(), onProgress, keeps, visitor.onBatch});
    if (!index && (halt_.stop_requested() || index.error().remedy == Remedy::TryAgain)) return fail(index);
    if (!index) return unreadable(index.error().message);
    Shard shard{listed, std::move(*index)};
    if (!shard.stillHolds()) return unreadable(listed.path.string() + " changed while it was read");
    logVerbose("{}: indexed {}, compression {}", listed.path.string(), counted(shard.index.records(), "record"),
               compressionName(shard.index.compression));
    if (cacheable && shard.index.complete) {
      cache_.store(shard.index);
      stored_ = true;
    }
    if (keeps && shard.index.compression == Compression::None && (*file)->mapping()) shard.mapping = *file;
    return shard;
  }

  /// Mapped pages count as resident in `top`, and each mapping takes one of the page guard's places.
  [[nodiscard]] bool keepsMappings() const {
    constexpr std::uint64_t kMaxBytes = std::uint64_t{2} << 30;
    constexpr std::size_t kMaxFiles = 256;
    return options_.scanFollows && totalBytes_ <= kMaxBytes && shards_.size() <= kMaxFiles;
  }

  void place(std::size_t number, std::shared_ptr<const Shard> shard) {
    const std::scoped_lock lock(mutex_);
    bytesDone_ += shard->index.bytesDone - (shards_[number] ? shards_[number]->index.bytesDone : 0);
    shards_[number] = std::move(shard);
    // Until it is finished, the first unfinished file is the only one whose progress shows new records.
    if (number != finished_) return;
    for (; finished_ < shards_.size() && shards_[finished_]; ++finished_) {
      hasRecords_ = hasRecords_ || shards_[finished_]->index.records() > 0;
      if (!shards_[finished_]->index.complete) break;
    }
    if (!options_.onProgress || Clock::now() < due_.load() || !hasRecords_ || finished_ == shards_.size()) return;
    due_ = Clock::now() + std::chrono::milliseconds(100);
    options_.onProgress(snapshot());
  }

  /// Records have numbers only up to the first file that is not finished.
  [[nodiscard]] DatasetPtr snapshot() const {
    auto end = shards_.begin() + static_cast<std::ptrdiff_t>(finished_);
    if (end != shards_.end() && *end) ++end;
    const double progress = list_->head > 0 ? static_cast<double>(finished_) / static_cast<double>(shards_.size())
                                            : static_cast<double>(bytesDone_) /
                                                  static_cast<double>(std::max({totalBytes_, bytesDone_, 1UL}));
    return std::make_shared<const Dataset>(list_, std::vector(shards_.begin(), end), progress);
  }

  const std::shared_ptr<const FileList> list_;
  const OpenOptions& options_;
  const IndexCache cache_;
  std::uint64_t totalBytes_ = 0;
  bool hasExpected_ = false;
  /// By the caller, or by a request that failed.
  std::stop_source halt_;
  std::atomic<bool> stored_ = false;
  std::atomic<Clock::time_point> due_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<const Shard>> shards_;
  /// How many files are finished, counting from the first.
  std::size_t finished_ = 0;
  bool hasRecords_ = false;
  std::uint64_t bytesDone_ = 0;
};

/// Null if the file is as it was.
Result<std::shared_ptr<const Shard>> followShard(const Shard& shard, const IndexOptions& options, bool grows) {
  const std::string path = shard.file.path;
  const FileVersion& known = shard.index.version;
  const auto now = shard.file.version();
  // A writer's first few bytes can look like anything. What else happens to a foreign file is no matter to us.
  constexpr std::uint64_t kTooFewToTell = 4096;
  const bool isForeign = static_cast<bool>(shard.index.foreign);
  if (isForeign && !(now && now->sameFile(known) && known.size < std::min(now->size, kTooFewToTell))) return nullptr;
  if (!now) return fail("{} has been deleted or moved", path);
  if (now->sameContent(known)) return nullptr;
  if (!now->sameFile(known)) return fail("{} has been replaced by another file", path);
  if (now->size < known.size) {
    return fail("{} has shrunk from {} to {}", path, counted(known.size, "byte"), counted(now->size, "byte"));
  }
  const auto file = shard.file.open();
  if (!file) return fail(file);
  if (!isForeign && !hasOnlyGrown(shard.index, **file)) return fail("{} has been rewritten", path);
  if (!shard.index.complete || !grows) return nullptr;
  auto index = extendIndex(shard.index, **file, options);
  if (!index) return fail(index);
  const auto longer = std::make_shared<const Shard>(Shard{shard.file, std::move(*index)});
  if (!longer->stillHolds()) return fail("{} changed while it was read", path);
  return longer->index.complete ? longer : nullptr;
}

}  // namespace

std::uint64_t checkpointSpacingFor(std::uint64_t datasetBytes) {
  constexpr std::uint64_t kMaxCheckpoints = 1024;
  return datasetBytes / kMaxCheckpoints;
}

Result<DatasetPtr> openDataset(std::span<const std::string> names, const OpenOptions& options) {
  return listFiles(names, options.stop, options.fileSystem).and_then([&](FileList list) {
    return openDataset(std::move(list), options);
  });
}

Result<DatasetPtr> openDataset(FileList list, const OpenOptions& options,
                               const std::function<FileVisitor(std::size_t)>& visitorOf) {
  return Opener(std::move(list), options).run(visitorOf);
}

Status requireRecordFiles(const Dataset& dataset) {
  const auto& shards = dataset.shards();
  if (shards.empty() || std::ranges::any_of(shards, &Shard::holdsRecords)) return {};
  const auto named = std::ranges::find_if_not(shards, &Shard::isStray);
  const Shard& shard = named != shards.end() ? **named : *shards.front();
  if (!shard.problem.empty()) return fail("{}", shard.problem);
  return fail("{} is not a TFRecord file: it is {}", shard.file.path.string(), shard.index.foreign.name);
}

Result<DatasetPtr> followFiles(const DatasetPtr& dataset, const std::stop_token& stop) {
  std::vector<std::shared_ptr<const Shard>> shards = dataset->shards();
  std::uint64_t totalBytes = 0;
  for (const auto& shard : shards) totalBytes += shard->index.version.size;
  for (auto& shard : shards) {
    if (!shard->problem.empty() || stop.stop_requested()) continue;
    const auto followed = followShard(*shard, {threadCount(), checkpointSpacingFor(totalBytes), stop},
                                      dataset->fileList().head == 0 && !shard->frames);
    if (!followed) return fail(followed);
    if (*followed) shard = *followed;
  }
  if (shards == dataset->shards()) return dataset;
  return std::make_shared<const Dataset>(dataset->sharedFileList(), std::move(shards), dataset->progress());
}

}  // namespace rs
