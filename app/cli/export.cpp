#include "core/export/export.h"

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/interruption.h"
#include "app/cli/surveying.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/export/kept_records.h"
#include "core/media/sampling.h"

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

Result<KeptRecords> recordsToExport(ExportOptions& options, const Chosen& chosen) {
  if (!options.clean && !options.distinct) return KeptRecords{chosen.records};
  options.surveying.listAllRecords();
  const auto survey = options.surveying.run(*chosen.dataset, chosen.records);
  if (!survey) return fail(survey);
  Findings heeded = options.clean ? survey->findings : Findings();
  options.surveying.verdict.dropSilenced(heeded);
  Weeding weeding{.faultsIn = heeded, .readings = options.surveying.readings()};
  if (options.distinct) weeding.repeatsIn = survey->findings;
  return keptRecords(*chosen.dataset, chosen.records, weeding);
}

Result<Exit> runExport(ExportOptions& options) {
  const auto format = exportFormatOf(options.output);
  if (!format && !options.pictures) return fail(format);
  if (options.feature && !options.pictures) return fail("--feature goes with --pictures");
  const auto chosen = options.surveying.readOptions().and_then([&] { return options.inputs.openChosen(); });
  if (!chosen) return fail(chosen);
  const Dataset& dataset = *chosen->dataset;
  const auto kept = refuseInput(dataset, options.output).and_then([&] { return recordsToExport(options, *chosen); });
  if (!kept) return fail(kept);

  const auto exported = [&] {
    const Interruption interruption;
    ProgressLine line("Exporting");
    const ScanOptions scanning{interruption.token(), line.scanOptions().onProgress};
    if (options.pictures)
      return exportPictures(dataset, kept->records, options.output, inferReadings(dataset), options.feature, scanning);
    return exportRecords(dataset, kept->records, options.output, *format, scanning);
  }();
  if (!exported) return fail(exported);
  if (exported->skipped > 0)
    printWarning(fmt::format("left out {} damaged{}", counted(exported->skipped, "record that is", "records that are"),
                             format == ExportFormat::Csv ? " or no Example" : ""));
  if (exported->undecodable > 0)
    printWarning(fmt::format("left out {} that cannot be decoded", counted(exported->undecodable, "picture")));
  if (kept->whyNone) printWarning(*kept->whyNone + " Use --ignore to keep its records.");
  if (options.inputs.json) {
    JsonWriter json;
    json.beginObject()
        .field("records", exported->records)
        .field("skipped", exported->skipped)
        .field("with_findings", kept->faulty)
        .field("repeats", kept->repeats);
    if (options.pictures) json.field("pictures", exported->pictures);
    printJson(json.endObject());
  } else {
    std::vector<std::string> leftOut;
    if (options.distinct) leftOut.push_back(counted(kept->repeats, "repeat"));
    if (options.clean) leftOut.push_back(grouped(kept->faulty) + " with findings");
    print(fmt::format("Wrote {} to {}{}\n",
                      options.pictures ? counted(exported->pictures, "picture") : counted(exported->records, "record"),
                      printable(options.output),
                      leftOut.empty() ? "" : fmt::format(", leaving out {}", fmt::join(leftOut, " and "))));
  }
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
  command.onRun([options] { return runExport(*options); });
}

}  // namespace rs
