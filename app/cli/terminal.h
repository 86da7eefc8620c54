// Results on stdout; messages and progress on stderr. One thread at a time.
#pragma once

#include <span>
#include <string_view>

#include "core/base/json_writer.h"
#include "core/base/result.h"
#include "core/checks/finding.h"
#include "core/dataset/scan.h"

namespace rs {

/// Writes as it is: text from a dataset must have been made `printable`.
void print(std::string_view text);
/// Ends the JSON's line and writes it.
void printJson(JsonWriter& json);
/// Fails if any output could not be written.
Status flushOutput();

/// These make their text printable.
void printNote(std::string_view message);
void printWarning(std::string_view message);
void printError(std::string_view message);
void printFindings(std::span<const Finding> findings);

/// One line that is redrawn in place and erased at the end, and only on a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view activity) : activity_(activity) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// `share` runs from 0 to 1.
  void show(double share);
  /// For a scan that ends before this line does.
  ScanOptions scanOptions() {
    return {.onProgress = [this](double share) { show(share); }};
  }

 private:
  std::string_view activity_;
  int percent_ = -1;
};

}  // namespace rs
