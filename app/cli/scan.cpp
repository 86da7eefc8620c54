#include "core/tasks/scan.h"

#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/terminal.h"
#include "app/cli/trial_options.h"
#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/spec/read/spec_reader.h"

namespace rs {
namespace {

struct ScanOutputOptions {
  std::string path;
  bool fingerprints = false;
  std::uint64_t partitions = 0;

  void addTo(Command& command) {
    command.output("FILE.rscan", path, "The scan to write");
    command.flag("--fingerprints", fingerprints,
                 "Also write FILE.rprints, by which `merge` finds repeats and `compare` finds leaks");
    command.option("--partitions", "N", partitions, "Write the fingerprints as N files, each to be merged by itself");
  }

  [[nodiscard]] ScanOutput output() const { return {path, std::max<std::uint64_t>(partitions, fingerprints ? 1 : 0)}; }

  [[nodiscard]] Exit tell(const ScanOutcome& outcome, const Inputs& inputs) const {
    if (!outcome.repeatsAreWhole)
      printNote("repeats across the scans were not judged, since they have no fingerprints");
    if (inputs.json) {
      JsonWriter json;
      printJson(inputs.begin(json).field("records", outcome.records).field("files", outcome.files).endObject());
    } else {
      print(fmt::format("Wrote {}: {} in {}\n", printable(path), counted(outcome.records, "record"),
                        counted(outcome.files, "file")));
    }
    return Exit::Fine;
  }
};

struct ScanCommand {
  Inputs inputs;
  ScanOutputOptions output;
  CheckOptions check;
  TrialOptions trials;
  ScanRequest request;
};

Result<Exit> scanAsAsked(ScanCommand& options) {
  ScanRequest& request = options.request;
  auto check = options.check.request();
  if (!check) return fail(check);
  if (const Status added = options.trials.addTo(*check); !added) return fail(added);
  if (options.trials.spec) {
    const auto text = readTextAt(*options.trials.spec, kMaxSpecSize);
    if (!text) return fail(text);
    request.specText = *text;
  }
  if (const Status added = options.inputs.addTo(*check); !added) return fail(added);
  request.check = std::move(*check);
  request.output = options.output.output();
  // Python has files to remove.
  const auto interruption = request.check.function ? std::make_unique<Interruption>() : nullptr;
  return runScan(std::move(request), terminalContext(interruption ? interruption->token() : std::stop_token()))
      .map([&](const ScanOutcome& outcome) { return options.output.tell(outcome, options.inputs); });
}

}  // namespace

void addScan(Command& program) {
  Command command = program.subcommand("scan", "Save a dataset's profile and checks, to open, merge or compare later");
  const auto options = std::make_shared<ScanCommand>();
  options->inputs.addAllTo(command);
  options->output.addTo(command);
  options->trials.addTo(command);
  options->check.addLabelsTo(command);
  options->check.addSilencesTo(command);
  command.option("--original", "ADDRESS", options->request.original, "The file is a copy of this one");
  command.option("--unreadable", "WHY", options->request.problem, "Read nothing; save that the file could not be read");
  command.onRun([options] { return scanAsAsked(*options); });
}

void addMerge(Command& program) {
  Command command = program.subcommand("merge", "Join saved scans of different files");
  const auto inputs = std::make_shared<Inputs>();
  const auto output = std::make_shared<ScanOutputOptions>();
  command.positionals("SCAN", inputs->paths, "Scans, their fingerprints, or folders of both", Need::Required);
  command.flag("--json", inputs->json, "Print JSON");
  output->addTo(command);
  command.onRun([inputs, output] {
    return runMerge(inputs->paths, output->output(), terminalContext()).map([&](const ScanOutcome& outcome) {
      return output->tell(outcome, *inputs);
    });
  });
}

}  // namespace rs
