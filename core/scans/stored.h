// How each part of a scan is saved and loaded. The names of the fields are those of scan.proto. Stateless.
#pragma once

#include "core/profile/file_groups.h"
#include "core/scans/scan_state.h"

namespace rs {

class Fields;
class FlagCounter;
class Moments;
class ValueCounter;
struct BoxFormat;
struct DTypeGuess;
struct FeatureHint;
struct FeatureSums;
struct ShapeGuess;

/// Each loads only into a value that is new.
struct Stored {
  // stored_head.cpp
  static void transfer(Fields& fields, ScanHead& head);

  // stored_readings.cpp
  static void transfer(Fields& fields, Readings& readings);
  static void transfer(Fields& fields, FeatureHint& hint);
  static void transfer(Fields& fields, BoxFormat& format);
  static void transfer(Fields& fields, DTypeGuess& guess);
  static void transfer(Fields& fields, ShapeGuess& guess);

  // stored_profile.cpp
  static void transfer(Fields& fields, Profiler& profiler);
  static void transfer(Fields& fields, FeatureSums& sums);
  static void transfer(Fields& fields, Tally& tally);
  static void transfer(Fields& fields, Moments& moments);
  static void transfer(Fields& fields, ValueCounter& counter);

  // stored_checks.cpp
  static void transfer(Fields& fields, ScanState& state, const ScanHead& head);
  static void transfer(Fields& fields, RuleRunner& rules);
  static void transfer(Fields& fields, FlagCounter& flags);
  static void transfer(Fields& fields, FirstRecords& records);
  static void transfer(Fields& fields, ValuePlace& place);
  static void transfer(Fields& fields, RepeatTally& repeats);

  // stored_dry_run.cpp
  static void transfer(Fields& fields, std::optional<DryRunner>& runner, const std::string& specText);
};

}  // namespace rs
