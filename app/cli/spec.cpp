#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/checks/analysis.h"
#include "core/media/infer/sampling.h"
#include "core/spec/read/spec_reader.h"
#include "core/spec/write/python_writer.h"

namespace rs {
namespace {

struct SpecOptions {
  Inputs inputs;
  bool schema = false;
  std::vector<std::string> views;
};

Result<Readings> withViews(Readings readings, std::span<const std::string> views) {
  for (const std::string& text : views) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos)
      return fail("--as takes KEY=VIEW, such as 'image=uint8[28,28]', not {}", quoteName(text));
    const auto view = View::parse(text.substr(equals + 1));
    if (!view) return fail("--as: {}", view.error().message);
    readings = readings.with(text.substr(0, equals), *view);
  }
  return readings;
}

Result<Exit> runSpec(const SpecOptions& options) {
  const auto chosen = options.inputs.openChosen();
  if (!chosen) return fail(chosen);
  const Dataset& dataset = *chosen->dataset;
  const auto readings = withViews(inferReadings(dataset), options.views);
  if (!readings) return fail(readings);
  const auto analysis = analyzeRecords(dataset, chosen->records, {ProgressLine("Profiling").scanOptions(), *readings});
  if (!analysis) return fail(analysis);
  const ProfilePtr& profile = analysis->profile;
  if (profile->features.empty()) return fail("these records have no features: they are empty, or are not Examples");
  for (const auto& [key, view] : readings->views()) {
    if (profile->find(key) == nullptr) return fail("--as: no record has the key {}", quoteName(key));
  }
  if (profile->featuresLeftOut)
    printWarning(fmt::format("only the first {} keys are in the spec; there are more", grouped(Profile::kMaxFeatures)));

  const InferredSpec inferred = inferSpec(dataset, *profile, analysis->findings, *readings);
  if (options.inputs.json) {
    JsonWriter json;
    writeFeatureSpecs(json.beginObject().key("features"), inferred.spec, false);
    writeFeatureSpecs(json.key("feature_lists"), inferred.spec, true);
    printJson(json.endObject());
  } else {
    print(options.schema ? schemaOf(inferred.spec) : parserModule(dataset, inferred));
  }
  return Exit::Fine;
}

}  // namespace

void addSpec(Command& program) {
  Command command = program.subcommand("spec", "Write the Python that parses a dataset");
  const auto options = std::make_shared<SpecOptions>();
  options->inputs.addTo(command);
  options->inputs.addSelectionTo(command);
  command.flag("--schema", options->schema, "Write a schema.pbtxt instead");
  command.option("--as", "KEY=VIEW", options->views,
                 "Decode a feature so, such as 'image=uint8[28,28]'; may be repeated");
  command.onRun([options] { return runSpec(*options); });
}

}  // namespace rs
