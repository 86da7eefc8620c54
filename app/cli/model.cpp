#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/model/description.h"

namespace rs {
namespace {

struct ModelCommand {
  std::vector<std::string> paths;
  ModelOptions model;
  bool json = false;
  std::optional<std::string> exportTo;
};

using NamedLines = std::vector<std::pair<std::string, std::string>>;

void printSection(std::string_view title, const NamedLines& lines) {
  constexpr std::size_t kWidestName = 40;
  std::size_t width = 0;
  for (const auto& [name, text] : lines) width = std::max(width, std::min(name.size(), kWidestName));
  print(fmt::format("  {}{}\n", title, lines.empty() ? ": none" : ""));
  for (const auto& [name, text] : lines) print(fmt::format("    {:<{}}  {}\n", printable(name), width, text));
}

void printPorts(std::string_view title, std::span<const Port> ports) {
  NamedLines lines;
  for (const Port& port : wholePorts(ports))
    lines.emplace_back(port.name, portTypeText(port) + (port.hasDefault ? ", optional" : ""));
  printSection(title, lines);
}

void printSignature(const Signature& signature, std::string_view outputsTitle) {
  printPorts("Inputs", signature.inputs);
  printPorts(outputsTitle, signature.outputs);
  if (const auto& writes = signature.effects.writes; !writes.empty())
    print(fmt::format("  Writes or deletes files, with {}; it runs only with --allow-writes\n", opsText(writes)));
  if (signature.recordInput() == nullptr) return;
  NamedLines lines;
  for (const FeatureSpec& feature : signature.parsing.spec.features) {
    lines.emplace_back(feature.key, parsedFeatureText(signature.parsing, feature));
  }
  printSection(signature.batches() ? "Parses, in batches" : "Parses, one record a call", lines);
}

void printModel(const Model& model, bool guessed) {
  if (model.kind == Model::Kind::Checkpoint) {
    print(fmt::format("TF1 checkpoint {}\n", printable(model.origin().native())));
    return printSignature(model.signatures.front(), guessed ? "Likely outputs" : "Outputs");
  }
  print(printable(fmt::format("SavedModel {}, tags: {}", model.origin().string(), fmt::join(model.tags, ", "))) + "\n");
  if (model.signatures.empty()) print("It has no signatures.\n");
  for (const Signature& signature : model.signatures) {
    print(fmt::format("\nSignature {}\n", printable(signature.name)));
    printSignature(signature, "Outputs");
  }
}

Result<Model> modelToDescribe(const ModelCommand& command) {
  if (command.paths.size() != 1) return fail("model takes one PATH");
  auto model = Model::open(command.paths.front());
  const auto choices = command.model.choices();
  if (!choices) return fail(choices);
  if (!model || (!command.exportTo && *choices == RunChoices())) return model;
  if (command.exportTo) {
    const Interruption interruption;
    return exportChosen(*model, *choices, *command.exportTo, interruption.token()).and_then([&](const auto&) {
      return Model::open(*command.exportTo);
    });
  }
  return model->narrowed("", choices->fetches, choices->inputs()).map([&](const Signature& signature) {
    model->signatures = {signature};
    return *model;
  });
}

Result<Exit> runModel(const ModelCommand& command) {
  const auto model = modelToDescribe(command);
  if (!model) return fail(model);
  if (command.json) {
    JsonWriter json;
    writeModel(json, *model);
    printJson(json);
  } else {
    if (command.exportTo) print("Wrote the ");
    printModel(*model, command.model.fetches.empty());
  }
  return Exit::Fine;
}

}  // namespace

void addModel(Command& program) {
  Command command = program.subcommand("model", "Describe a model without running it, or export a checkpoint");
  const auto options = std::make_shared<ModelCommand>();
  command.positionals("PATH", options->paths, "A SavedModel, a folder of its versions, or a TF1 checkpoint",
                      Need::Required);
  command.flag("--json", options->json, "Print JSON");
  command.option("--export", "DIR", options->exportTo,
                 "Write the checkpoint as a SavedModel, with each --feed built in");
  options->model.addTensorsTo(command);
  command.onRun([options] { return runModel(*options); });
}

}  // namespace rs
