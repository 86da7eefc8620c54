#include <cstdlib>

#include <unistd.h>

#include "app/cli/commands.h"
#include "core/base/files.h"
#include "core/base/log.h"
#include "core/base/text.h"
#include "core/tasks/picture.h"

namespace rs {
namespace {

struct WindowOptions {
  std::vector<std::string> paths;
  std::uint64_t record = UINT64_MAX;
  std::uint64_t head = 0;
  std::optional<std::string> where;
  std::optional<std::string> model;
  std::optional<std::string> labels;
  std::optional<std::string> vocabulary;
  std::optional<std::string> proto;
  std::optional<std::string> message;
  std::optional<std::string> spec;
  std::optional<std::string> project;
  std::optional<std::string> view;
  std::optional<std::string> screenshot;
  bool sample = false;
};

bool hasDisplay() {
  const auto isSet = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
  };
  return isSet("DISPLAY") || isSet("WAYLAND_DISPLAY") || isSet("QT_QPA_PLATFORM");
}

Status refuseMistypedSubcommand(const Command& program, const std::vector<std::string>& paths) {
  std::error_code ignored;
  if (paths.empty() || paths[0].find_first_of("/.*?[@") != std::string::npos ||
      std::filesystem::exists(paths[0], ignored))
    return {};
  const auto meant = nearestName(paths[0], program.subcommandNames());
  if (!meant) return {};
  return fail("{} is neither a file nor a subcommand; did you mean {}?", quoteName(paths[0]), quoteName(*meant));
}

/// The window is a program of its own, so that subcommands start without loading Qt.
Result<Exit> becomeWindow(const WindowOptions& options) {
  if (const Status safe = refuseToReplaceWithPng(options.screenshot.value_or("")); !safe) return fail(safe);
  if (!hasDisplay()) {
    if (!options.screenshot) return fail("there is no display for the window; see --help for the subcommands");
    setenv("QT_QPA_PLATFORM", "offscreen", 1);
  }
  std::vector<std::string> words{helperProgram("recordscope-window")};
  if (options.record != UINT64_MAX) words.push_back(fmt::format("--record={}", options.record));
  if (options.head > 0) words.push_back(fmt::format("--head={}", options.head));
  if (options.where) words.push_back("--where=" + *options.where);
  if (options.model) words.push_back("--model=" + *options.model);
  if (options.labels) words.push_back("--labels=" + *options.labels);
  if (options.vocabulary) words.push_back("--vocab=" + *options.vocabulary);
  if (options.proto) words.push_back("--proto=" + *options.proto);
  if (options.message) words.push_back("--message=" + *options.message);
  if (options.spec) words.push_back("--spec=" + *options.spec);
  if (options.project) words.push_back("--project=" + *options.project);
  if (options.view) words.push_back("--view=" + *options.view);
  if (options.screenshot) words.push_back("--screenshot=" + *options.screenshot);
  if (isVerbose()) words.emplace_back("--verbose");
  if (options.sample) words.emplace_back("--sample");
  words.emplace_back("--");
  words.insert(words.end(), options.paths.begin(), options.paths.end());
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  execv(argv[0], argv.data());
  return fail("cannot start {}: {}", words[0], lastSystemError());
}

}  // namespace

void addWindow(Command& program) {
  const auto options = std::make_shared<WindowOptions>();
  program.positionals("PATH", options->paths, "Files, folders, quoted globs, name@N or addresses to open",
                      Need::Optional);
  program.option("--record", "N", options->record, "Start at this record");
  program.option("--head", "N", options->head, "Open only the first N records of each file");
  program.option("--where", "EXPR", options->where, "Start with this filter, such as 'label == 7'");
  program.option("--model", "PATH", options->model, "Choose a model; with --record, run it on that record");
  program.option("--labels", "FILE", options->labels, "Name and check classes by this label map");
  program.option("--vocab", "FILE", options->vocabulary, "Read token ids by this vocabulary");
  program.option("--proto", "FILE", options->proto, "Read the records by this .proto file or descriptor set");
  program.option("--message", "[KEY=]NAME", options->message, "The message in it");
  program.option("--spec", "FILE", options->spec, "Try this parse spec on the records");
  program.option("--project", "FILE.json", options->project,
                 "Keep tags and choices in this file; with no PATH, open its data");
  program.option("--view", "NAME", options->view, "Start in this tab");
  program.option("--screenshot", "FILE.png", options->screenshot,
                 "Save the window once its work has settled, and exit");
  program.flag("--sample", options->sample, "Open the bundled sample, with its model");
  program.onRun([options, &program] {
    return refuseMistypedSubcommand(program, options->paths).and_then([&] { return becomeWindow(*options); });
  });
}

}  // namespace rs
