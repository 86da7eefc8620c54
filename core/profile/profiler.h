// The accumulator of a dataset's profile.
#pragma once

#include <mutex>

#include "core/dataset/scan.h"
#include "core/media/infer/readings.h"
#include "core/profile/profile.h"
#include "core/profile/scanned_record.h"

namespace rs {

struct FeatureSums;
struct KnownFeatures;
class RecordProfiler;

/// Past `Profile::kMaxFeatures`, which features are kept depends on the order of the merges. Their figures do not.
class Profiler final : public Accumulator {
 public:
  /// `watcher`, if given, is fed every record too.
  explicit Profiler(Readings readings, std::shared_ptr<RecordWatcher> watcher = {});
  ~Profiler() override;

  [[nodiscard]] std::unique_ptr<Accumulator> fork() const override;
  void begin(const PieceInfo& piece) override;
  void add(const SoundRecord& record) override;
  void end(std::uint64_t damagedRecords) override;
  [[nodiscard]] bool accepts(const Accumulator& other) const override;
  void merge(Accumulator& other) override;

  /// Of the records merged so far, which `dataset` numbers.
  [[nodiscard]] Profile profile(const Dataset& dataset) const;

 private:
  friend struct Stored;

  void closeBlock();
  std::unique_ptr<FeatureSums>* placeOf(const FeatureSums& sums, KnownFeatures& known);

  Readings readings_;
  std::shared_ptr<RecordWatcher> watcher_;

  /// These serve while it is given a piece.
  PieceInfo piece_;
  std::unique_ptr<RecordProfiler> records_;
  Range block_;
  std::uint64_t examplesInBlock_ = 0;

  /// Its counts only.
  Profile totals_;
  absl::flat_hash_map<std::uint64_t, std::uint64_t> examplesByBlock_;
  /// The bits of the ids that it answers for.
  RecordSet covered_;
  /// By whether they are lists, and by their numbers in `known_`. Null for one that only its parent has met.
  std::array<std::vector<std::unique_ptr<FeatureSums>>, 2> features_;

  /// Guards the pointer below, for `fork`.
  mutable std::mutex mutex_;
  std::shared_ptr<const KnownFeatures> known_;
};

/// Scans the records. After a stop, the profile is that of the first of them.
Result<Profile> profileRecords(const Dataset& dataset, const RecordSet& records, const Readings& readings,
                               const ScanOptions& options = {}, std::shared_ptr<RecordWatcher> watcher = {});

}  // namespace rs
