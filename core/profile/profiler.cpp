#include "core/profile/profiler.h"

#include <chrono>
#include <mutex>

#include "core/profile/record_meter.h"

namespace rs {
namespace {

struct PieceSums {
  std::vector<FeatureSums> features;
  std::vector<std::uint64_t> examplesByPosition;
  std::uint64_t damaged = 0;
  bool featuresLeftOut = false;
  std::unique_ptr<PieceWatcher> watcher;
};

class PieceProfiler {
 public:
  PieceProfiler(const KnownFeatures& known, std::span<const Stretch> positions, const ProfileOptions& options)
      : positions_(positions), readings_(options.readings), profiler_(known, [this](Bytes key) {
          if (sums_.watcher) sums_.watcher->meet(key);
        }) {
    sums_.examplesByPosition.resize(positions.size());
    if (options.watch) sums_.watcher = options.watch();
  }

  PieceSums run(Piece& piece) && {
    piece.forEach([this](const Record& record) { add(record); });
    profiler_.closePosition(position_);
    sums_.featuresLeftOut = profiler_.leftFeaturesOut();
    sums_.features = std::move(profiler_).finish();
    return std::move(sums_);
  }

 private:
  void add(const Record& record) {
    if (record.damage != nullptr) {
      ++sums_.damaged;
      return;
    }
    if (record.number >= positions_[position_].records.end) {
      profiler_.closePosition(position_);
      while (record.number >= positions_[position_].records.end) ++position_;
    }
    const ScannedRecord scanned = profiler_.measure(record, readings_);
    if (scanned.kind != PayloadKind::Other) ++sums_.examplesByPosition[position_];
    if (sums_.watcher) sums_.watcher->see(scanned);
  }

  std::span<const Stretch> positions_;
  const Readings& readings_;
  std::size_t position_ = 0;
  RecordProfiler profiler_;
  PieceSums sums_;
};

/// `count` things in at most `most` parts of nearly equal size.
std::vector<Range> evenParts(std::uint64_t count, std::uint64_t most) {
  const std::uint64_t size = std::max<std::uint64_t>(1, (count + most - 1) / most);
  std::vector<Range> parts;
  for (std::uint64_t begin = 0; begin < count; begin += size) parts.push_back({begin, std::min(count, begin + size)});
  return parts;
}

class Profiler {
 public:
  Profiler(const Dataset& dataset, const ProfileOptions& options) : options_(options) {
    constexpr std::size_t kPositions = 50;
    for (const Range records : evenParts(dataset.recordCount(), kPositions)) positions_.push_back({records});
    for (const Range shards : evenParts(dataset.shards().size(), kMaxFileGroups))
      totals_.fileGroups.push_back(
          {{dataset.recordsOf(shards.begin).begin, dataset.recordsOf(shards.end - 1).end}, shards});
    totals_.positions = positions_;
  }

  Delivery measure(Piece& piece) {
    std::unique_lock lock(mutex_);
    const auto known = known_;
    lock.unlock();
    const auto sums = std::make_shared<PieceSums>(PieceProfiler(*known, positions_, options_).run(piece));
    return [this, &piece, known, sums] {
      // Which features find room must not depend on how far the merging had got.
      if (sums->featuresLeftOut && known->count() != known_->count())
        *sums = PieceProfiler(*known_, positions_, options_).run(piece);
      if (!piece.status() || options_.scan.stop.stop_requested()) return;
      merge(piece, *sums);
      tellPartial();
    };
  }

  [[nodiscard]] Profile profile() const {
    Profile profile = totals_;
    for (const std::vector<FeatureSums>& ofKind : features_) {
      for (const FeatureSums& sums : ofKind) {
        FeatureProfile& feature = profile.features.emplace_back(sums.finished());
        feature.byPosition.resize(profile.positions.size());
        feature.byFiles.resize(profile.fileGroups.size());
      }
    }
    std::ranges::sort(profile.features, {}, [](const FeatureProfile& each) { return std::tie(each.isList, each.key); });
    return profile;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void merge(const Piece& piece, const PieceSums& sums) {
    const std::size_t group = piece.shard() / totals_.fileGroups[0].shards.size();
    totals_.records += piece.records().size();
    totals_.damaged += sums.damaged;
    totals_.featuresLeftOut |= sums.featuresLeftOut;
    for (std::size_t position = 0; position < positions_.size(); ++position) {
      for (std::uint64_t* count :
           {&totals_.examples, &totals_.positions[position].examples, &totals_.fileGroups[group].examples})
        *count += sums.examplesByPosition[position];
    }
    mergeFeatures(sums.features, group);
    if (sums.watcher) sums.watcher->merge(group);
  }

  void mergeFeatures(std::span<const FeatureSums> more, std::size_t group) {
    const auto known = std::make_shared<KnownFeatures>(*known_);
    const FeatureCapacity before = FeatureCapacity::among(known->count());
    for (const FeatureSums& sums : more) {
      const FeatureProfile& feature = sums.profile;
      if (known->keys[feature.isList].find(feature.key) != KeyTable::kNoKey) continue;
      if (known->count() == Profile::kMaxFeatures) {
        totals_.featuresLeftOut = true;
        break;
      }
      known->keys[feature.isList].add(feature.key);
      known->headStarts[feature.isList].emplace_back();
      features_[feature.isList].emplace_back(feature.key, feature.isList, before, ValueCounter::HeadStart{});
    }
    const FeatureCapacity capacity = FeatureCapacity::among(known->count());
    for (std::vector<FeatureSums>& ofKind : features_) {
      for (FeatureSums& sums :
           capacity.values.distinct != before.values.distinct ? std::span(ofKind) : std::span<FeatureSums>())
        sums.values.shrinkTo(capacity.values);
    }
    for (const FeatureSums& sums : more) {
      const bool isList = sums.profile.isList;
      const std::uint32_t number = known->keys[isList].find(sums.profile.key);
      if (number == KeyTable::kNoKey) continue;
      features_[isList][number].merge(sums, group, capacity);
      known->headStarts[isList][number] = features_[isList][number].values.headStart();
    }
    const std::scoped_lock lock(mutex_);
    known_ = known;
  }

  void tellPartial() {
    const Clock::time_point start = Clock::now();
    if (!options_.onPartial || start < nextPartial_) return;
    options_.onPartial(profile());
    nextPartial_ =
        Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(500), (Clock::now() - start) * 10);
  }

  const ProfileOptions& options_;
  std::vector<Stretch> positions_;
  Profile totals_;
  std::array<std::vector<FeatureSums>, 2> features_;
  Clock::time_point nextPartial_ = Clock::now() + std::chrono::milliseconds(300);
  /// Guards `known_`, which only deliveries replace.
  std::mutex mutex_;
  std::shared_ptr<const KnownFeatures> known_ = std::make_shared<KnownFeatures>();
};

}  // namespace

Result<Profile> profileRecords(const Dataset& dataset, const RecordSet& records, const ProfileOptions& options) {
  Profiler profiler(dataset, options);
  // Each piece builds its own tables of values and merges them, so large data gets large pieces.
  std::uint64_t bytes = 0;
  for (const auto& shard : dataset.shards()) bytes += shard->index.layout.end.offset;
  ScanOptions scanning = options.scan;
  scanning.pieceBytes = std::clamp(bytes / 32, scanning.pieceBytes, 4 * scanning.pieceBytes);
  return scan(
             dataset, records, [&](Piece& piece) { return profiler.measure(piece); }, scanning)
      .map([&] { return profiler.profile(); });
}

}  // namespace rs
