#include "core/export/export.h"

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/interruption.h"
#include "app/cli/surveying.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/media/sampling.h"

namespace rs {
namespace {

struct ExportOptions {
  Inputs inputs;
  Surveying surveying;
  std::string output;
  bool clean = false;
  bool pictures = false;
  std::optional<std::string> feature;
};

Result<RecordSet> recordsToExport(ExportOptions& options, const Chosen& chosen) {
  if (!options.clean) return chosen.records;
  options.surveying.listAllRecords();
  return options.surveying.run(*chosen.dataset, chosen.records).and_then([&](Survey survey) {
    options.surveying.verdict.dropSilenced(survey.findings);
    return withoutFindings(*chosen.dataset, chosen.records, survey.findings, options.surveying.readings());
  });
}

Result<Exit> runExport(ExportOptions& options) {
  const auto format = exportFormatOf(options.output);
  if (!format && !options.pictures) return fail(format);
  if (options.feature && !options.pictures) return fail("--feature goes with --pictures");
  const auto chosen = options.surveying.readOptions().and_then([&] { return options.inputs.openChosen(); });
  if (!chosen) return fail(chosen);
  const Dataset& dataset = *chosen->dataset;
  const auto records = refuseInput(dataset, options.output).and_then([&] { return recordsToExport(options, *chosen); });
  if (!records) return fail(records);

  const auto exported = [&] {
    const Interruption interruption;
    ProgressLine line("Exporting");
    const ScanOptions scanning{interruption.token(), line.scanOptions().onProgress};
    if (options.pictures)
      return exportPictures(dataset, *records, options.output, inferReadings(dataset), options.feature, scanning);
    return exportRecords(dataset, *records, options.output, *format, scanning);
  }();
  if (!exported) return fail(exported);
  if (exported->skipped > 0)
    printWarning(fmt::format("left out {} damaged{}", counted(exported->skipped, "record that is", "records that are"),
                             format == ExportFormat::Csv ? " or no Example" : ""));
  if (exported->undecodable > 0)
    printWarning(fmt::format("left out {} that cannot be decoded", counted(exported->undecodable, "picture")));
  const std::uint64_t faulty = chosen->records.size() - records->size();
  if (options.inputs.json) {
    JsonWriter json;
    json.beginObject()
        .field("records", exported->records)
        .field("skipped", exported->skipped)
        .field("with_findings", faulty);
    if (options.pictures) json.field("pictures", exported->pictures);
    printJson(json.endObject());
  } else {
    print(fmt::format("Wrote {} to {}{}\n",
                      options.pictures ? counted(exported->pictures, "picture") : counted(exported->records, "record"),
                      printable(options.output),
                      options.clean ? fmt::format(", leaving out {} with findings", grouped(faulty)) : ""));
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
  command.flag("--pictures", options->pictures, "Write each picture as a file");
  command.option("--feature", "KEY", options->feature, "Only the pictures of this feature");
  options->surveying.addTo(command);
  command.onRun([options] { return runExport(*options); });
}

}  // namespace rs
