
#include "core/tasks/export.h"

#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/interruption.h"
#include "app/cli/terminal.h"
#include "core/base/output.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct ExportOptions {
  Inputs inputs;
  CheckOptions check;
  std::string output;
  bool clean = false;
  bool distinct = false;
  bool pictures = false;
  std::optional<std::string> feature;
  std::vector<std::string> columns;
};

void printExported(const ExportOutcome& outcome, const ExportOptions& options) {
  JsonWriter json;
  options.inputs.begin(json).field("records", outcome.written.records).field("skipped", outcome.written.skipped);
  json.field("with_findings", outcome.faulty).field("repeats", outcome.repeats);
  if (options.pictures) json.field("pictures", outcome.written.pictures);
  printJson(json.field("complete", outcome.complete).key("warnings").list(outcome.warnings).endObject());
}

Result<Exit> exportAsAsked(ExportOptions& options) {
  const auto format = exportFormatOf(options.output);
  if (!format && !options.pictures) return fail(format);
  if (options.feature && !options.pictures) return fail("--feature goes with --pictures");
  if (!options.columns.empty() && (options.pictures || *format < ExportFormat::JsonLines))
    return fail("--column goes with an output that ends in .jsonl or .csv");
  auto check = options.check.request();
  if (!check) return fail(check);
  if (const Status added = options.inputs.addTo(*check); !added) return fail(added);
  ExportRequest request{.data = check->data,
                        .output = options.output,
                        .pictureKey = options.feature,
                        .columns = options.columns,
                        .withoutRepeats = options.distinct};
  if (!options.pictures) request.format = *format;
  if (options.clean) request.withoutFindings = *check;
  if (const Status safe = check->labels ? refuseOverwrite(std::array{check->labels->path}, options.output) : Status();
      !safe)
    return fail(safe);
  const Interruption interruption;
  const auto outcome = runExport(request, terminalContext(interruption.token()));
  if (!outcome) return fail(outcome);
  for (const std::string& warning : outcome->warnings) printWarning(warning);
  options.inputs.json ? printExported(*outcome, options) : print(outcome->summary + "\n");
  return Exit::Fine;
}

}  // namespace

void addExport(Command& program) {
  Command command = program.subcommand("export", "Write records as TFRecord, JSON Lines or CSV, or their pictures");
  const auto options = std::make_shared<ExportOptions>();
  options->inputs.addAllTo(command);
  command.output("FILE", options->output,
                 "Ending in .tfrecord, .tfrecord.gz, .jsonl or .csv; with --pictures, a new folder");
  command.option("--column", "[NAME=]EXPR", options->columns,
                 "In CSV or JSON Lines, this in place of the features; may be repeated");
  command.flag("--without-findings", options->clean, "Leave out the records that have a warning or an error");
  command.flag("--without-repeats", options->distinct, "Leave out the records that repeat an earlier one");
  command.flag("--pictures", options->pictures, "Write each picture as a file");
  command.option("--feature", "KEY", options->feature, "Only the pictures of this feature");
  options->check.addLabelsTo(command);
  options->check.addSilencesTo(command);
  command.onRun([options] { return exportAsAsked(*options); });
}

}  // namespace rs
