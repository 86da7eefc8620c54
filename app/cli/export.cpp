
#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/interruption.h"
#include "app/cli/surveying.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/media/infer/sampling.h"
#include "core/output/export_job.h"

namespace rs {
namespace {

struct ExportOptions {
  Inputs inputs;
  Surveying surveying;
  std::string output;
  bool clean = false;
  bool distinct = false;
  bool pictures = false;
  std::optional<std::string> feature;
};

void printExported(const ExportOutcome& outcome, bool pictures) {
  JsonWriter json;
  json.beginObject().field("records", outcome.written.records).field("skipped", outcome.written.skipped);
  json.field("with_findings", outcome.faulty).field("repeats", outcome.repeats);
  if (pictures) json.field("pictures", outcome.written.pictures);
  printJson(json.field("complete", outcome.complete).key("warnings").list(outcome.warnings).endObject());
}

Result<Exit> exportAsAsked(ExportOptions& options) {
  const auto format = exportFormatOf(options.output);
  if (!format && !options.pictures) return fail(format);
  if (options.feature && !options.pictures) return fail("--feature goes with --pictures");
  Surveying& surveying = options.surveying;
  // A copy should not rest on a cached index. Only a few listed records are not worth reading everything for.
  const auto chosen =
      surveying.readOptions().and_then([&] { return options.inputs.openChosen(!options.inputs.records); });
  if (!chosen) return fail(chosen);
  const Dataset& dataset = *chosen->dataset;
  if (const Status allowed = surveying.refuseOutput(dataset, options.output); !allowed) return fail(allowed);

  ExportRequest request{.records = chosen->records,
                        .output = options.output,
                        .pictureKey = options.feature,
                        .withoutRepeats = options.distinct};
  if (!options.pictures) request.format = *format;
  if (options.clean) {
    surveying.listAllRecords();
    auto analysis = surveying.run(dataset, chosen->records);
    if (!analysis) return fail(analysis);
    surveying.verdict.dropSilenced(analysis->findings);
    request.withoutFindings = std::move(analysis->findings);
    request.readings = surveying.readings();
  } else if (options.pictures) {
    request.readings = inferReadings(dataset);
  }

  const auto outcome = [&] {
    const Interruption interruption;
    ProgressLine line("Exporting");
    return runExport(dataset, request, {interruption.token(), line.scanOptions().onProgress});
  }();
  if (!outcome) return fail(outcome);
  for (const std::string& warning : outcome->warnings) printWarning(warning);
  options.inputs.json ? printExported(*outcome, options.pictures) : print(outcome->summary + "\n");
  return Exit::Fine;
}

}  // namespace

void addExport(Command& program) {
  Command command = program.subcommand("export", "Write records as TFRecord, JSON Lines or CSV, or their pictures");
  const auto options = std::make_shared<ExportOptions>();
  options->inputs.addTo(command);
  options->inputs.addSelectionTo(command);
  command.option("-o,--output", "FILE", options->output,
                 "Ending in .tfrecord, .tfrecord.gz, .jsonl or .csv; with --pictures, a new folder", Need::Required);
  command.flag("--without-findings", options->clean, "Leave out the records that have a warning or an error");
  command.flag("--without-repeats", options->distinct, "Leave out the records that repeat an earlier one");
  command.flag("--pictures", options->pictures, "Write each picture as a file");
  command.option("--feature", "KEY", options->feature, "Only the pictures of this feature");
  options->surveying.addTo(command);
  command.onRun([options] { return exportAsAsked(*options); });
}

}  // namespace rs
