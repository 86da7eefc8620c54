// What a scan has learnt of the record that it is at. Borrows from the scan, and belongs to its thread.
#pragma once

#include <span>

#include "core/dataset/accumulator.h"
#include "core/media/infer/value_form.h"

namespace rs {

/// A value that is no text and no plain list, with what it was found to be.
struct ClassifiedValue {
  const Feature* feature = nullptr;
  /// Empty for a list of numbers.
  Bytes value;
  const ValueInfo* info = nullptr;
  const FeatureTraits* traits = nullptr;
};

/// A record whose checksums hold. Valid until the next is measured.
struct ScannedRecord {
  RecordId id;
  Bytes payload;
  PayloadKind kind = PayloadKind::Other;
  const LazyExample& example;
  /// As `fingerprintOf` gives it.
  std::uint64_t fingerprint = 0;
  std::span<const ClassifiedValue> values;
  /// Those of its features and lists that no earlier record of the piece had.
  std::span<const Bytes> newKeys;
};

/// Is fed by the profiler, and so needs to parse and classify nothing again.
using RecordWatcher = AccumulatorOf<ScannedRecord>;

}  // namespace rs
