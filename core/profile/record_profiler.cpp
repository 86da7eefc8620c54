#include "core/profile/record_profiler.h"

#include "core/example/fingerprint.h"

namespace rs {
namespace {

/// Its profiler gives its hash, which is too costly to compute twice.
bool isLongString(const Feature& feature) {
  return feature.type == FeatureType::Binary && feature.run.size() > ShortBytes::kMaxLength;
}

}  // namespace

RecordProfiler::RecordProfiler(const KnownFeatures& known, const Readings& readings, const PieceInfo& piece)
    : known_(known),
      readings_(readings),
      fileGroup_(fileGroupOf(piece)),
      salt_(piece.salt),
      decoder_([this](std::uint32_t key) { ofFeatures_[key]->measureColumn(); }) {}

ScannedRecord RecordProfiler::measure(const SoundRecord& record) {
  id_ = record.id;
  example_.moveTo(record.payload);
  values_.clear();
  newKeys_.clear();
  // The samples depend on the records' ids alone.
  const ProfiledRecord profiled{example_, 0, readings_, static_cast<std::uint32_t>(mixBits(~id_.bits ^ salt_)),
                                values_};
  if (ColumnDecoder::Sums sums; decoder_.decode(record.payload, profiled.priority, sums)) {
    const std::uint64_t sum = decoder_.loose().empty() ? sums.all : measureLoose(decoder_.loose(), profiled, sums);
    return {id_, record.payload, PayloadKind::Example, example_, mixBits(sum), values_};
  }
  const PayloadKind kind = example_->kind();
  const std::uint64_t fingerprint =
      kind == PayloadKind::Other ? fingerprintOf(*example_) : mixBits(measureWhole(profiled));
  return {id_, record.payload, kind, example_, fingerprint, values_, newKeys_};
}

/// These two give the sum of the terms of the record's fingerprint.
std::uint64_t RecordProfiler::measureWhole(ProfiledRecord record) {
  loose_.clear();
  ColumnDecoder::Sums sums;
  for (const Feature& feature : example_->features()) {
    ColumnKey* key = decoder_.findKey(feature.key);
    if (FeatureProfiler* const added = key == nullptr ? addProfiler(feature.key, false) : nullptr) {
      ofFeatures_.push_back(added);
      key = &decoder_.addKey(feature.key, SiblingKeys::couldBe(feature.key));
    }
    if (key != nullptr) {
      loose_.push_back({key, feature});
    } else {
      sums.all += weightOf(feature.key, false) * fingerprintOf(feature);
      sums.marked += hashOf(feature.span);
    }
  }
  std::uint64_t sum = measureLoose(loose_, record, sums);
  record.siblingFingerprint = mixBits(id_.bits + 1);
  for (const FeatureList& list : example_->featureLists()) {
    std::uint32_t number = listKeys_.find(list.key);
    if (FeatureProfiler* const added = number == KeyTable::kNoKey ? addProfiler(list.key, true) : nullptr) {
      ofLists_.push_back(added);
      number = listKeys_.add(list.key);
    }
    if (number != KeyTable::kNoKey) ofLists_[number]->add(record, list);
    sum += weightOf(list.key, true) * fingerprintOf(list);
  }
  return sum;
}

std::uint64_t RecordProfiler::measureLoose(std::span<const ColumnDecoder::Loose> features, ProfiledRecord record,
                                           ColumnDecoder::Sums sums) {
  for (const auto& [key, feature] : features) {
    if (!isLongString(feature)) {
      sums.add(*key, fingerprintOf(feature));
    } else if (key->markedWeight != 0) {
      sums.marked += hashOf(feature.span);
    }
  }
  record.siblingFingerprint = sums.marked;
  for (const ColumnDecoder::Loose& loose : features) {
    FeatureProfiler& profiler = *ofFeatures_[loose.key->number];
    const std::uint64_t hash = profiler.add(record, loose.feature);
    if (isLongString(loose.feature)) sums.all += loose.key->weight * fingerprintOfRun(loose.feature.type, hash);
    decoder_.learn(loose, [&] { return profiler.columnFor(loose.feature); });
  }
  return sums.all;
}

/// Null past the limit on features.
FeatureProfiler* RecordProfiler::addProfiler(Bytes key, bool isList) {
  const std::uint32_t known = known_.keys[isList].find(key);
  if (known == KeyTable::kNoKey && known_.count() + unknownKeys_++ >= Profile::kMaxFeatures) {
    leftFeaturesOut_ = true;
    return nullptr;
  }
  if (newKeys_.empty()) {
    keyHashes_ = std::make_shared<std::vector<std::uint64_t>>();
    for (const Feature& feature : example_->features()) keyHashes_->push_back(hashOf(feature.key));
    for (const FeatureList& list : example_->featureLists()) keyHashes_->push_back(hashOf(list.key));
    std::ranges::sort(*keyHashes_);
  }
  newKeys_.push_back(key);
  FeatureSums sums(key, isList, FeatureCapacity::among(std::max(known_.count(), profilers_.size())),
                   known != KeyTable::kNoKey ? known_.headStarts[isList][known] : ValueCounter::HeadStart{});
  sums.firstRecord = id_;
  sums.profile.keysOfFirstRecord = keyHashes_;
  return &profilers_.emplace_back(std::move(sums), fileGroup_);
}

void RecordProfiler::closeBlock(std::uint64_t block) {
  for (FeatureProfiler& profiler : profilers_) profiler.closeBlock(block);
}

std::vector<std::unique_ptr<FeatureSums>> RecordProfiler::finish() && {
  std::vector<std::unique_ptr<FeatureSums>> sums;
  sums.reserve(profilers_.size());
  for (FeatureProfiler& profiler : profilers_) sums.push_back(std::move(profiler).finish());
  return sums;
}

}  // namespace rs
