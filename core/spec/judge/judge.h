// What TensorFlow's parse ops make of one record under a spec. They read the wire format their own way, not as
// libprotobuf does, so this does too. A judge borrows its spec and belongs to one thread.
#pragma once

#include <span>
#include <vector>

#include "core/base/key_table.h"
#include "core/spec/fault.h"
#include "core/spec/spec.h"

namespace rs {

/// One feature of one record, as TensorFlow sees it.
struct ParsedEntry {
  Fault fault = Fault::None;
  /// `None` if it is absent or has no kind. Of a list, these are about the faulty step, or else the last.
  FeatureType type = FeatureType::None;
  std::uint32_t count = 0;
  bool present = false;
};

class SpecJudge {
 public:
  explicit SpecJudge(const ParseSpec& spec);

  /// False if the record as a whole cannot be parsed. Allocates only for what follows the parse.
  bool judge(Bytes payload);
  /// After `judge` has said true: one for each of the spec's features.
  [[nodiscard]] std::span<const ParsedEntry> entries() const { return entries_; }
  /// The detail of a feature's fault, as the rest of a sentence, if it arises after the parse.
  [[nodiscard]] const std::string& causeAt(std::size_t place) const { return causes_[place]; }
  /// Whether TensorFlow takes the record.
  bool accepts(Bytes payload);

 private:
  bool takeEntries(Bytes map, bool lists);
  /// The steps of a list, or the one feature, as TensorFlow has just read them.
  [[nodiscard]] std::vector<Feature> stepsAt(std::size_t place) const;
  [[nodiscard]] std::vector<std::vector<std::int64_t>> intStepsOf(const std::string& key, bool isList) const;
  [[nodiscard]] ValueVerdict judgeAfterParse(std::size_t place, std::span<const ValueOp> ops) const;

  const ParseSpec& spec_;
  bool sequence_;
  /// By whether they are lists. The features of the spec that read each key, and the value that it has in the record.
  std::array<KeyTable, 2> keys_;
  struct Found {
    Bytes last;
    Bytes lastWithKind;
    bool unsupported = false;
  };
  std::array<std::vector<Found>, 2> found_;
  std::vector<std::uint32_t> keyNumbers_;
  std::vector<std::uint64_t> strides_;
  std::vector<ParsedEntry> entries_;
  std::vector<std::string> causes_;
  /// The indices of the features that have ops or partitions, each with its ops.
  std::vector<std::pair<std::size_t, std::vector<ValueOp>>> followed_;
  /// By whether they are lists: the index of the first feature that reads each key.
  std::array<std::vector<std::size_t>, 2> places_;
};

}  // namespace rs
