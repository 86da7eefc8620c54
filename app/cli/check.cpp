#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "app/cli/verdict.h"
#include "core/diagnose/survey.h"
#include "core/media/sampling.h"

namespace rs {
namespace {

struct CheckOptions {
  Inputs inputs;
  Verdict verdict;
  std::optional<std::string> labels;
};

Result<Exit> runCheck(CheckOptions& options) {
  if (const Status sound = options.verdict.readOptions(); !sound) return fail(sound);
  SurveyOptions surveying;
  if (options.labels) {
    auto labels = LabelMap::read(*options.labels);
    if (!labels) return fail(labels);
    surveying.labels = std::move(*labels);
  }
  const auto dataset = options.inputs.openToCheck();
  if (!dataset) return fail(dataset);
  const auto records = options.inputs.chosenRecords(**dataset);
  if (!records) return fail(records);

  auto survey = [&] {
    ProgressLine line("Checking");
    surveying.scan = line.scanOptions();
    surveying.readings = inferReadings(**dataset);
    return surveyRecords(**dataset, *records, surveying);
  }();
  if (!survey) return fail(survey);
  return options.verdict.tell(std::move(survey->findings), records->size(), options.inputs.json);
}

}  // namespace

void addCheck(Command& program) {
  Command command = program.subcommand("check", "Find what is wrong with a dataset");
  const auto options = std::make_shared<CheckOptions>();
  options->inputs.addTo(command);
  options->inputs.addSelectionTo(command);
  command.option("--labels", "FILE", options->labels, "A label-map pbtxt, or one name a line");
  options->verdict.addTo(command);
  command.onRun([options] { return runCheck(*options); });
}

}  // namespace rs
