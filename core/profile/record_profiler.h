// Decodes the records of one piece of a scan, and gives each feature to the profiler of its key. Belongs to one thread.
#pragma once

#include <array>
#include <deque>

#include "core/example/column_decoder.h"
#include "core/profile/feature_profiler.h"

namespace rs {

/// The features that merged pieces had, by whether they are lists.
struct KnownFeatures {
  std::array<KeyTable, 2> keys;
  std::array<std::vector<ValueCounter::HeadStart>, 2> headStarts;

  [[nodiscard]] std::size_t count() const { return keys[0].size() + keys[1].size(); }
};

/// A record is parsed as a whole only if it is unusual, or someone looks into it.
class RecordProfiler {
 public:
  /// Both must outlive the profiler.
  RecordProfiler(const KnownFeatures& known, const Readings& readings, const PieceInfo& piece);

  ScannedRecord measure(const SoundRecord& record);
  /// The records since the last call lie in this block.
  void closeBlock(std::uint64_t block);

  [[nodiscard]] bool leftFeaturesOut() const { return leftFeaturesOut_; }
  std::vector<std::unique_ptr<FeatureSums>> finish() &&;

 private:
  std::uint64_t measureWhole(ProfiledRecord record);
  std::uint64_t measureLoose(std::span<const ColumnDecoder::Loose> features, ProfiledRecord record,
                             ColumnDecoder::Sums sums);
  FeatureProfiler* addProfiler(Bytes key, bool isList);

  const KnownFeatures& known_;
  const Readings& readings_;
  std::size_t fileGroup_;
  std::uint64_t salt_;
  std::deque<FeatureProfiler> profilers_;
  /// By the numbers of their keys in `decoder_`, and in `listKeys_`.
  std::vector<FeatureProfiler*> ofFeatures_;
  std::vector<FeatureProfiler*> ofLists_;
  ColumnDecoder decoder_;
  KeyTable listKeys_;
  std::size_t unknownKeys_ = 0;
  bool leftFeaturesOut_ = false;

  /// Of the current record.
  RecordId id_;
  LazyExample example_;
  std::vector<ColumnDecoder::Loose> loose_;
  std::vector<ClassifiedValue> values_;
  std::vector<Bytes> newKeys_;
  std::shared_ptr<std::vector<std::uint64_t>> keyHashes_;
};

}  // namespace rs
