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

namespace rs {

/// An error makes TensorFlow fail or lose records. A warning is data that loads and is probably wrong.
enum class Severity : std::uint8_t { Note, Warning, Error };

std::string_view severityName(Severity severity);

struct Finding {
  std::string rule;
  Severity severity = Severity::Note;
  /// What and where.
  std::string message;
  /// What TensorFlow will do about it.
  std::string effect;
  std::string fix;
  /// Python that goes with the fix, to copy.
  std::string code;
  std::optional<std::string> feature;
  /// If the fault lies in several features, the records of each. `feature` is then the commonest.
  std::map<std::string, RecordSet, std::less<>> recordsByFeature;
  /// How many records are affected, exactly. `records` may hold only the first of them.
  std::optional<std::uint64_t> count;
  RecordSet records;
  /// A filter that matches the affected records, if one can.
  std::string filter;
  std::optional<std::string> file;
  /// Where the record or gap starts, in uncompressed bytes.
  std::optional<std::uint64_t> offset;

  /// All that are at fault.
  [[nodiscard]] std::vector<std::string_view> features() const;
  /// The feature that is at fault in one of `records`.
  [[nodiscard]] std::optional<std::string> featureIn(std::uint64_t record) const;
};

void writeFindings(JsonWriter& json, std::span<const Finding> findings);

/// "0, 5-9, 12 and 40 more": the first few of `count` records.
std::string recordsText(const RecordSet& records, std::uint64_t count);

}  // namespace rs
