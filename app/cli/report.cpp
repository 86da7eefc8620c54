#include "core/output/report.h"

#include <absl/strings/match.h>

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/surveying.h"
#include "app/cli/terminal.h"
#include "core/base/output.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct ReportOptions {
  Inputs inputs;
  Surveying surveying;
  std::string output;
};

Result<Exit> runReport(ReportOptions& options) {
  // With a slip such as `-o train-*`, the name is that of a shard.
  if (!absl::EndsWithIgnoreCase(options.output, ".html") && !absl::EndsWithIgnoreCase(options.output, ".htm"))
    return fail("{} must end in .html", options.output);
  const auto dataset = options.surveying.readOptions().and_then([&] { return options.inputs.openToCheck(); });
  if (!dataset) return fail(dataset);
  const auto records = options.surveying.refuseOutput(**dataset, options.output).and_then([&] {
    return options.inputs.chosenRecords(**dataset);
  });
  if (!records) return fail(records);
  auto analysis = options.surveying.run(**dataset, *records);
  if (!analysis) return fail(analysis);
  const Verdict& verdict = options.surveying.verdict;
  const std::size_t silenced = verdict.dropSilenced(analysis->findings);
  const Status written =
      writeFile(options.output, reportPage(**dataset, *records, *analysis, options.surveying.readings(), silenced));
  if (!written) return fail(written);
  if (options.inputs.json) return verdict.tell(analysis->findings, records->size(), true);
  print(fmt::format("Wrote {}: {}, {}\n", printable(options.output), counted(records->size(), "record"),
                    counted(analysis->findings.size(), "finding")));
  return verdict.exitFor(analysis->findings);
}

}  // namespace

void addReport(Command& program) {
  Command command = program.subcommand("report", "Write the findings, the profile and some pictures as one HTML page");
  const auto options = std::make_shared<ReportOptions>();
  options->inputs.addTo(command);
  options->inputs.addSelectionTo(command);
  command.option("-o,--output", "FILE.html", options->output, "The page to write", Need::Required);
  options->surveying.addTo(command);
  options->surveying.verdict.addFailingTo(command);
  command.onRun([options] { return runReport(*options); });
}

}  // namespace rs
