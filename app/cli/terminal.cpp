#include "app/cli/terminal.h"

#include <cstdio>

#include <absl/strings/str_replace.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/checks/files/container_rules.h"

namespace rs {
namespace {

std::string safeLines(std::string_view text) {
  return printable(text, SIZE_MAX, LineBreaks::Keep);
}

void printIndented(std::string_view text, const std::string& indent) {
  if (!text.empty()) print(indent + absl::StrReplaceAll(safeLines(text), {{"\n", "\n" + indent}}) + "\n");
}

std::string progressShown;

void showProgress(std::string_view stage, double share) {
  std::string line = fmt::format("\r{} {}%\x1b[K", stage, static_cast<int>(share * 100));
  if (line != progressShown) std::fputs((progressShown = std::move(line)).c_str(), stderr);
}

void printMessage(std::string_view kind, std::string_view message) {
  eraseProgress();
  std::fputs(fmt::format("recordscope: {}{}\n", kind, safeLines(message)).c_str(), stderr);
}

void tellOfDownload(const FileList& list) {
  if (const std::uint64_t bytes = list.remoteBytes(); bytes > kSmallDownload)
    printNote(fmt::format(
        "this reads {}, less what is in the cache{}; --head N reads only the start of each file", roughSize(bytes),
        list.outgrowsCache ? ", and twice that unless the job is check, stats, spec or report with no --where" : ""));
}

void warnOfDamage(const Dataset& dataset) {
  constexpr std::size_t kListedWarnings = 5;
  std::size_t count = 0;
  for (const Finding& finding : containerFindings(dataset)) {
    if (finding.severity != Severity::Note && count++ < kListedWarnings) printWarning(finding.message);
  }
  if (count > kListedWarnings)
    printWarning(fmt::format("and {} more; `recordscope check` lists them", grouped(count - kListedWarnings)));
}

}  // namespace

void print(std::string_view text) {
  static const bool sharesTerminal = isatty(STDOUT_FILENO) != 0;
  if (sharesTerminal) eraseProgress();
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void printJson(JsonWriter& json) {
  print(json.endLine().take());
}

Status flushOutput() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    return fail("cannot write the output: {}", lastSystemError());
  return {};
}

void printNote(std::string_view message) {
  printMessage("note: ", message);
}

void printWarning(std::string_view message) {
  printMessage("warning: ", message);
}

void printError(std::string_view message) {
  printMessage("", message);
}

void printTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns) {
  std::vector<std::size_t> widths(rows.at(0).size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      print(fmt::format(fmt::runtime(column < textColumns ? "  {:<{}}" : "  {:>{}}"), row[column], widths[column]));
    print("\n");
  }
}

void printFindings(std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    print(fmt::format("{} [{}] {}\n", severityName(finding.severity), ruleName(finding.rule),
                      safeLines(finding.message)));
    if (!finding.records.empty()) {
      printIndented("Records: " + recordsText(finding.records, finding.count.value_or(0)), "  ");
    }
    if (finding.filter) printIndented("Filter: " + finding.filter->text(), "  ");
    printIndented(finding.effect, "  ");
    printIndented("Fix: " + finding.fix, "  ");
    printIndented(finding.code, "      ");
    print("\n");
  }
}

TaskContext terminalContext(std::stop_token stop) {
  return {std::move(stop), isatty(STDERR_FILENO) != 0 ? showProgress : nullptr, warnOfDamage, printWarning,
          tellOfDownload};
}

void eraseProgress() {
  if (!std::exchange(progressShown, {}).empty()) std::fputs("\r\x1b[K", stderr);
}

}  // namespace rs
