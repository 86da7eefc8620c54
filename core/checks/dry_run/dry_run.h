// Tries a parse spec on every record, with no TensorFlow. One thread at a time.
#pragma once

#include "core/checks/evidence.h"
#include "core/dataset/scan.h"
#include "core/spec/judge/judge.h"

namespace rs {

/// What a spec wants of one key, beside what the data has. Printable.
struct SpecRow {
  std::string key;
  /// Empty for a key that only the data has.
  std::string wanted;
  std::string found;
  /// Those that TensorFlow would reject or misread over this key. `records` may hold only the first of very many.
  std::uint64_t count = 0;
  RecordSet records;
};

struct DryRun {
  /// As it was tried: a bare dict is taken for a SequenceExample's if the data has its keys as feature lists.
  ParseSpec spec;
  /// The spec's features in its order, then the keys of the first records that it does not ask for.
  std::vector<SpecRow> rows;
  /// `spec-mismatch`, `schema-violation`, `not-judged`, and a note for each optional key that looks misspelt.
  Findings findings;
  /// What may reject more records than `rejected`. Each is in a `not-judged` finding too.
  std::vector<Unjudged> unjudged;
  /// The sound records that were tried, and those of them that TensorFlow would reject.
  std::uint64_t records = 0;
  std::uint64_t rejected = 0;
  /// Those accepted with not one of the spec's keys, so that every feature takes its default or is empty.
  FlaggedRecords defaulted;
  bool complete = false;
};

struct DryRunOptions {
  /// Who wants the features, to start a sentence.
  std::string asker = "The spec";
  /// Heeds this fault alone.
  std::optional<Fault> only;
  /// If the spec was made up to stand for unseen code: all that is known of what that wants, such as "a fixed length".
  std::string knownOfWanted;
};

class SpecAccumulator;

class DryRunner {
 public:
  /// Reads the dataset's first records, to settle what the spec leaves open.
  DryRunner(const Dataset& dataset, ParseSpec spec, DryRunOptions options = {});

  /// For state that was saved, and is to be loaded into it.
  explicit DryRunner(ParseSpec spec);
  /// Of a scan with the same spec. Fails if the two took its keys for different parts of a record.
  Status merge(DryRunner& other);
  /// To be given to a scan.
  [[nodiscard]] AccumulatorPtr accumulator() const;
  /// `records` are those that were to be scanned.
  [[nodiscard]] DryRun finish(const Dataset& dataset, const RecordSet& records, const std::stop_token& stop) const;

 private:
  friend struct Stored;

  DryRunOptions options_;
  /// The keys of the first records that the spec does not ask for, with what each holds.
  std::map<std::string, std::string> unasked_;
  std::shared_ptr<SpecAccumulator> sums_;
};

/// With a scan of its own.
Result<DryRun> dryRun(const Dataset& dataset, const RecordSet& records, ParseSpec spec, DryRunOptions options = {},
                      const ScanOptions& scanning = {});

/// Adds the parts to `run.unjudged`, with a `not-judged` note for each feature and one for the rest.
void addUnjudged(DryRun& run, std::span<const Unjudged> parts);

/// The verdict in a sentence or two, which name what was not judged. `subject` is "TensorFlow" or "The model".
std::string dryRunSummary(const DryRun& run, std::string_view subject);

/// A spec, not the majority, is the standard for the presence and length of its features: findings about those
/// become notes.
void deferToSpec(Findings& findings, const ParseSpec& spec);

}  // namespace rs
