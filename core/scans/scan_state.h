// What a saved scan holds: which files it is of, and the accumulators that they were fed to. One thread at a time.
#pragma once

#include <map>
#include <set>

#include "core/checks/analysis/analysis.h"
#include "core/checks/dry_run/dry_run.h"
#include "core/checks/first_records.h"
#include "core/checks/silence.h"

namespace rs {

class FingerprintSorter;

struct ScannedFile {
  /// As `wholeName` gives it.
  std::string path;
  bool wasRelative = false;
  bool expected = true;
  std::string problem;
  /// With few marks and no checkpoints. Its version has only the size and, if that is known, the time of modification.
  FileIndex index;

  static ScannedFile of(const Shard& shard);
  /// As far as both can tell.
  [[nodiscard]] bool isSameVersion(const ScannedFile& other) const;
};

/// The order of a dataset's files.
bool comesBefore(const ScannedFile& one, const ScannedFile& other);

struct ScanHead {
  /// `Repeats` are what the fingerprints of some partitions show, to be merged with the scan of their files.
  enum class Content : std::uint8_t { Scan, Repeats, Fingerprints };

  Content content = Content::Scan;
  /// By their names on the command line.
  std::map<std::string, std::string> options;
  /// As `FileList::head`.
  std::uint64_t head = 0;
  std::vector<Silence> silences;
  std::optional<std::string> labelsName;
  /// Its text.
  std::optional<std::string> spec;
  std::vector<ScannedFile> files;
  std::vector<MissingShards> missing;
  /// Fingerprints are split by their hashes, so that each partition can be searched for repeats by itself.
  std::uint64_t partition = 0;
  std::uint64_t partitions = 1;

  [[nodiscard]] std::uint64_t records() const;
};

struct RepeatTally {
  /// From fingerprints that are each owned by the bits of an id.
  static Result<RepeatTally> among(FingerprintSorter& fingerprints, const std::stop_token& stop);
  void merge(const RepeatTally& other);

  std::uint64_t count = 0;
  FirstRecords records;
  /// What the first of them repeats.
  RecordId original;
};

/// A finding about a model or the user's function. It is kept in words, since neither is at hand later.
struct Verdict {
  /// With the words of the first scan that had it, the count of all, and no records.
  Finding finding;
  FirstRecords records;
  /// The first file of that scan.
  std::string origin;
  std::uint64_t scans = 1;
  /// If so, the numbers in its message are not those of the whole.
  bool isMerged = false;
};

struct ScanState {
  /// `other` is of other files, and of no further use.
  Status merge(ScanState& other);

  Readings readings;
  /// The keys whose values the scans took for different things.
  std::set<std::string> disputedKeys;
  std::optional<Analyzer> analyzer;
  std::optional<DryRunner> dryRunner;
  std::vector<Verdict> verdicts;
  /// Those that the model parses.
  std::vector<std::string> modelKeys;
  /// How many scans were merged into it. Each has learnt from a sample of its own.
  std::uint64_t scans = 1;
  RepeatTally repeats;
  /// Otherwise they are only those within each of the scans that were merged.
  bool repeatsAreWhole = true;
  /// All that `ScanHead::Content::Repeats` has.
  std::map<std::uint64_t, RepeatTally> partitions;
};

}  // namespace rs
