#include "app/cli/terminal.h"

#include <cstdio>

#include <absl/strings/str_replace.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/base/text.h"

namespace rs {
namespace {

std::string safeLines(std::string_view text) {
  return printable(text, SIZE_MAX, LineBreaks::Keep);
}

void printIndented(std::string_view text, const std::string& indent) {
  if (!text.empty()) print(indent + absl::StrReplaceAll(safeLines(text), {{"\n", "\n" + indent}}) + "\n");
}

}  // namespace

void print(std::string_view text) {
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
  std::fputs(("recordscope: note: " + safeLines(message) + "\n").c_str(), stderr);
}

void printWarning(std::string_view message) {
  std::fputs(("recordscope: warning: " + safeLines(message) + "\n").c_str(), stderr);
}

void printError(std::string_view message) {
  std::fputs(("recordscope: " + safeLines(message) + "\n").c_str(), stderr);
}

void printFindings(std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    print(fmt::format("{} [{}] {}\n", severityName(finding.severity), finding.rule, safeLines(finding.message)));
    if (!finding.records.empty()) {
      printIndented("Records: " + recordsText(finding.records, finding.count.value_or(0)), "  ");
    }
    if (!finding.filter.empty()) printIndented("Filter: " + finding.filter, "  ");
    printIndented(finding.effect, "  ");
    printIndented("Fix: " + finding.fix, "  ");
    printIndented(finding.code, "      ");
    print("\n");
  }
}

ProgressLine::~ProgressLine() {
  if (percent_ >= 0) std::fputs("\r\x1b[K", stderr);
}

void ProgressLine::show(double share) {
  static const bool onTerminal = isatty(STDERR_FILENO) != 0;
  const int percent = static_cast<int>(share * 100);
  if (!onTerminal || percent == percent_) return;
  percent_ = percent;
  std::fputs(fmt::format("\r{} {}%", activity_, percent).c_str(), stderr);
}

}  // namespace rs
