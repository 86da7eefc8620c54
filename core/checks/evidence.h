// What a scan found, and the judgements that rules share. Borrows its parts; usable on any thread.
#pragma once

#include <string>

#include "core/checks/finding.h"
#include "core/checks/flags.h"
#include "core/dataset/dataset.h"
#include "core/media/infer/readings.h"
#include "core/profile/profile.h"

namespace rs {

/// Whether the key is one of a picture's lists of objects, which are empty when it shows none.
bool isObjectList(std::string_view key);

struct Evidence {
  /// For its files' names. A rule reads no record here.
  const Dataset& dataset;
  const Profile& profile;
  const Flags& flags;
  const Readings& readings;

  /// Whether some files have these and the others have none, too clearly for chance. `whole` is in the tally's unit.
  [[nodiscard]] bool isConfined(const Tally& some, std::uint64_t whole) const;
  /// Rare or confined: a departure from the standard, and not ordinary variety.
  [[nodiscard]] bool standsOut(const Tally& some, std::uint64_t whole) const {
    return some.count > 0 && (isRare(some.count, whole) || isConfined(some, whole));
  }
  /// Whether `count` records lack this list of objects only because they have no boxes either.
  [[nodiscard]] bool lacksObjects(const FeatureProfile& feature, std::uint64_t count) const;

  /// "2 of 200 records", "all 200 records", "50 of 200 records, all in `train-2`".
  [[nodiscard]] std::string share(const Tally& some, std::uint64_t whole, std::string_view noun = "record") const;
  [[nodiscard]] std::string share(const Tally& some) const { return share(some, profile.examples); }
};

/// Sets the finding's feature, count and records.
Finding about(Bytes key, const FlaggedRecords& flagged, Finding finding);
/// "Record 85: " and the detail, as a sentence.
std::string firstFlaggedText(const FlaggedRecords& flagged);

}  // namespace rs
