
#include "core/tasks/report.h"

#include <absl/strings/match.h>

#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct ReportOptions {
  Inputs inputs;
  CheckOptions check;
  std::string output;
  bool nearCopies = false;
};

Result<Exit> reportAsAsked(ReportOptions& options) {
  // With a slip such as `-o train-*`, the name is that of a shard.
  if (!absl::EndsWithIgnoreCase(options.output, ".html") && !absl::EndsWithIgnoreCase(options.output, ".htm"))
    return fail("{} must end in .html", options.output);
  auto request = options.check.request();
  if (!request) return fail(request);
  request->nearCopies = options.nearCopies;
  const auto outcome =
      options.inputs.addTo(*request).and_then([&] { return runReport(*request, options.output, terminalContext()); });
  if (!outcome) return fail(outcome);
  const Findings& findings = outcome->analysis.findings;
  const std::uint64_t records = outcome->data.count();
  options.inputs.adopt(outcome->data);
  if (options.inputs.json)
    return options.check.tell(findings, outcome->silenced, records, options.inputs, outcome->accepted);
  print(fmt::format("Wrote {}: {}, {}\n", printable(options.output), counted(records, "record"),
                    counted(findings.size(), "finding")));
  return options.check.exitFor(findings);
}

}  // namespace

void addReport(Command& program) {
  Command command = program.subcommand("report", "Write the findings, the profile and some pictures as one HTML page");
  const auto options = std::make_shared<ReportOptions>();
  options->inputs.addAllTo(command);
  command.output("FILE.html", options->output, "The page to write");
  command.flag("--near-copies", options->nearCopies,
               "Also find pictures that are near copies, within and between splits");
  options->check.addLabelsTo(command);
  options->check.addSilencesTo(command);
  options->check.addFailingTo(command);
  command.onRun([options] { return reportAsAsked(*options); });
}

}  // namespace rs
