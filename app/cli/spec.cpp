#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/spec/read/spec_reader.h"
#include "core/spec/write/python_writer.h"
#include "core/tasks/write_spec.h"

namespace rs {
namespace {

struct SpecOptions {
  Inputs inputs;
  bool schema = false;
};

Result<Exit> runSpec(const SpecOptions& options) {
  const auto outcome = options.inputs.request().and_then(
      [](const DataRequest& data) { return runWriteSpec({data}, terminalContext()); });
  if (!outcome) return fail(outcome);
  if (outcome->featuresLeftOut)
    printWarning(fmt::format("only the first {} keys are in the spec; there are more", grouped(Profile::kMaxFeatures)));

  const InferredSpec& inferred = outcome->inferred;
  if (options.inputs.json) {
    JsonWriter json;
    writeFeatureSpecs(options.inputs.begin(json).key("features"), inferred.spec, false);
    writeFeatureSpecs(json.key("feature_lists"), inferred.spec, true);
    printJson(json.endObject());
  } else {
    print(options.schema ? schemaOf(inferred.spec) : parserModule(*outcome->dataset, inferred));
  }
  return Exit::Fine;
}

}  // namespace

void addSpec(Command& program) {
  Command command = program.subcommand("spec", "Write the Python that parses a dataset");
  const auto options = std::make_shared<SpecOptions>();
  options->inputs.addAllTo(command);
  command.flag("--schema", options->schema, "Write a schema.pbtxt instead");
  command.onRun([options] { return runSpec(*options); });
}

}  // namespace rs
