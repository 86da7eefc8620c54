// What TensorFlow's parse ops make of one record under a spec. They read the wire format their own way, not as
// libprotobuf does, so this does too. A judge borrows its spec and belongs to one thread.
#pragma once

#include <span>
#include <vector>

#include "core/base/key_table.h"
#include "core/spec/spec.h"

namespace rs {

enum class Fault : std::uint8_t {
  None,
  /// Required, and absent or of no kind.
  Absent,
  WrongType,
  WrongCount,
  /// The feature's own bytes cannot be parsed.
  Malformed,
  /// It parses, and what follows fails.
  Undecodable,
  /// The reshape silently makes another number of rows than one.
  Spilled,
};

/// One feature of one record, as TensorFlow sees it.
struct Sighting {
  Fault fault = Fault::None;
  /// `None` if it is absent or has no kind. Of a list, these are about the faulty step, or else the last.
  FeatureType type = FeatureType::None;
  std::uint32_t count = 0;
  bool present = false;
  /// The string that does not decode, or spills.
  Bytes value;
};

class SpecJudge {
 public:
  explicit SpecJudge(const ParseSpec& spec);

  /// False if the record as a whole cannot be parsed. Does not allocate.
  bool judge(Bytes payload);
  /// After `judge` has said true: one for each of the spec's features.
  [[nodiscard]] std::span<const Sighting> sightings() const { return sightings_; }
  /// Whether TensorFlow takes the record.
  bool accepts(Bytes payload);

 private:
  bool takeEntries(Bytes map, bool lists);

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
  std::vector<Sighting> sightings_;
};

/// Why the decoding fails on a value, or spills it, as the rest of a sentence; empty if it does neither.
struct DecodingVerdict {
  Fault fault = Fault::None;
  std::string cause;
};
DecodingVerdict judgeDecoding(const Decoding& decoding, Bytes value);

}  // namespace rs
