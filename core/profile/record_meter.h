// Parses the records of one piece of a scan, and gives each feature to the meter of its key. Belongs to one thread.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/base/key_table.h"
#include "core/dataset/record_reader.h"
#include "core/profile/entry_moulds.h"
#include "core/profile/feature_meter.h"

namespace rs {

/// The features that merged pieces had, by whether they are lists.
struct KnownFeatures {
  std::array<KeyTable, 2> keys;
  std::array<std::vector<ValueCounter::HeadStart>, 2> headStarts;

  [[nodiscard]] std::size_t count() const { return keys[0].size() + keys[1].size(); }
};

/// Entries that fit a mould go straight to their columns. The others are parsed one by one, and the record as a whole
/// only if it is unusual or someone looks into it.
class RecordProfiler {
 public:
  /// `known` must outlive the meter. `onNewKey` is called when a feature first gets a meter.
  RecordProfiler(const KnownFeatures& known, std::function<void(Bytes)> onNewKey);

  /// The payload must lie in its frame: a short first entry is read back from its end, into the frame's header.
  ScannedRecord measure(const Record& record, const Readings& readings);
  /// The records since the last call lie in this stretch of the dataset.
  void closePosition(std::size_t position);

  [[nodiscard]] bool leftFeaturesOut() const { return leftFeaturesOut_; }
  /// In the order in which they were met.
  std::vector<FeatureSums> finish() &&;

 private:
  /// A feature that no column took.
  struct LeftOver {
    ProfiledKey* key = nullptr;
    Feature feature;
  };
  /// Sums over the features of a record.
  struct Fingerprints {
    std::uint64_t all = 0;
    std::uint64_t siblings = 0;

    void add(const ProfiledKey& key, std::uint64_t fingerprint) {
      all += key.weight * fingerprint;
      siblings += key.siblingWeight * fingerprint;
    }
  };

  bool sortOut(Bytes entries, std::uint32_t priority, Fingerprints& fingerprints);
  const char* setAside(const char* at, const char* end);
  void takeBack(Bytes entries);
  void setAllAside(Fingerprints& fingerprints);
  std::uint64_t measureLeftOver(const Record& record, const Readings& readings, Fingerprints fingerprints);
  ProfiledKey* keyOf(Bytes key, bool isList);
  ProfiledKey* newKey(Bytes key, bool isList);

  const KnownFeatures& known_;
  std::function<void(Bytes)> onNewKey_;
  std::array<KeyTable, 2> numbers_;
  std::array<std::vector<ProfiledKey*>, 2> byNumber_;
  std::deque<ProfiledKey> keys_;
  EntryMoulds moulds_;
  std::size_t strangers_ = 0;
  bool leftFeaturesOut_ = false;

  LazyExample example_;
  std::uint64_t epoch_ = 0;
  std::vector<LeftOver> leftOver_;
  std::vector<ClassifiedValue> infos_;
};

}  // namespace rs
