// Something worth telling the user about their data. A plain value, usable on any thread.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"
#include "core/base/record_set.h"
#include "core/checks/rule.h"
#include "core/example/value_place.h"
#include "core/query/filter.h"

namespace rs {

/// An error makes TensorFlow fail or lose records. A warning is data that loads and is probably wrong.
enum class Severity : std::uint8_t { Note, Warning, Error };

std::string_view severityName(Severity severity);

/// The error with which TensorFlow meets a fault.
enum class TensorFlowError : std::uint8_t {
  /// It raises none, or one that is not told apart here.
  None,
  /// "corrupted record at" and "truncated record at".
  CorruptedRecord,
  TruncatedRecord,
  /// "inflate() failed": at a header, or later.
  BadStreamHeader,
  BadStream,
  /// A Snappy block that is cut or too large.
  BadSnappyBlock,
  /// "Could not parse example input".
  NotAnExample,
  /// From `decode_image`; from any other decoder, or the reshape after it.
  UndecodablePicture,
  UndecodableValue,
};

struct Finding {
  Rule rule = Rule::NotJudged;
  Severity severity = Severity::Note;
  /// What and where.
  std::string message;
  /// What TensorFlow will do about it.
  std::string effect;
  TensorFlowError error = TensorFlowError::None;
  std::string fix;
  /// Python that goes with the fix, to copy.
  std::string code;
  /// If the fix is to parse another key than `feature`, or the same one otherwise: that key. `code` is then its entry.
  std::optional<std::string> keyToParse;
  /// A key that stands in the place of `feature`, and is spelled nearly the same.
  std::optional<std::string> misspelling;
  std::optional<std::string> feature;
  /// If the fault lies in several features, the records of each. `feature` is then the commonest.
  std::map<std::string, RecordSet, std::less<>> recordsByFeature;
  /// How many records are affected, exactly. `records` may hold only the first of them.
  std::optional<std::uint64_t> count;
  RecordSet records;
  /// If the fault lies in one step or value of a list.
  ValuePlaces places;

  /// A filter that matches the affected records, if one can.
  std::optional<Filter> filter;
  std::optional<std::string> file;
  /// Where the record or gap starts, in uncompressed bytes.
  std::optional<std::uint64_t> offset;

  /// Says in the message where in its list the first fault lies, if it lies in one.
  void tellFirstPlace();
  /// All that are at fault.
  [[nodiscard]] std::vector<std::string_view> features() const;
  /// The feature that is at fault in one of `records`.
  [[nodiscard]] std::optional<std::string> featureIn(std::uint64_t record) const;
};

/// The fewest of its records that a finding lists, if it has that many.
inline constexpr std::uint64_t kListedRecords = 1000;

using Findings = std::vector<Finding>;

/// Errors first, then warnings, then notes.
void sortBySeverity(Findings& findings);

void writeFindings(JsonWriter& json, std::span<const Finding> findings);

/// "0, 5-9, 12 and 40 more": the first few of `count` records.
std::string recordsText(const RecordSet& records, std::uint64_t count);

}  // namespace rs
