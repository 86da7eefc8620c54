// Results on stdout; messages and progress on stderr. One thread at a time.
#pragma once

#include <span>
#include <string_view>

#include "core/base/json_writer.h"
#include "core/base/result.h"
#include "core/checks/finding.h"
#include "core/tasks/task.h"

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
/// Columns of printable text. The first `textColumns` are aligned left, and the rest right.
void printTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns);
void printFindings(std::span<const Finding> findings);

/// Shows progress on a terminal, as one line that any message erases, and warns of damaged files.
TaskContext terminalContext(std::stop_token stop = {});
void eraseProgress();

}  // namespace rs
