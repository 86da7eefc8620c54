#include "app/cli/command.h"

#include <map>

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>

#include "app/cli/terminal.h"
#include "core/base/log.h"
#include "core/storage/address.h"

namespace rs {

namespace {

/// With the option that mends the error, if there is one.
std::string withAdvice(const Error& error) {
  switch (error.remedy) {
    case Remedy::LoadOps: return error.message + ", with --op-library FILE";
    case Remedy::RunAlone: return error.message + ". Use --batch 1";
    case Remedy::AllowWrites: return error.message + ". If you trust it, pass --allow-writes";
    case Remedy::ChooseInputs: return error.message + ". Use --bind INPUT=KEY or --feed INPUT=JSON";
    case Remedy::ChooseOutputs: return error.message + ". Use --fetch TENSOR";
    case Remedy::ChoosePixelRange:
      return error.message +
             ". Use --pixel-range 0,255, 0,1 or -1,1; `recordscope evaluate` finds which from the labels";
    case Remedy::MendFilter: return "--where: " + error.message;
    case Remedy::MendSortKey: return "--sort: " + error.message;
    case Remedy::MendViews: return "--as: " + error.message;
    case Remedy::ChoosePython: return error.message + ". Name the Python of your project with --python PATH";
    case Remedy::WaitLonger: return error.message + ". If it is only slow, raise --timeout";
    default: return error.message;
  }
}

void addVerboseFlag(CLI::App& app, bool& target) {
  app.add_flag("--verbose", target, "Log each step on stderr");
}

}  // namespace

struct Command::Program {
  bool verbose = false;
  CLI::App root;
  std::map<const CLI::App*, std::function<Result<Exit>()>> actions;
};

Command::Command(const std::string& name, const std::string& description, const std::string& version)
    : program_(std::make_shared<Program>()), app_(&program_->root) {
  app_->name(name)->description(description)->require_subcommand(0, 1);
  app_->set_version_flag("--version", name + " " + version);
  addVerboseFlag(*app_, program_->verbose);
}

Command::Command(std::shared_ptr<Program> program, CLI::App* app) : program_(std::move(program)), app_(app) {}

Command Command::subcommand(const std::string& name, const std::string& description) {
  CLI::App* const app = app_->add_subcommand(name, description);
  addVerboseFlag(*app, program_->verbose);
  return {program_, app};
}

std::vector<std::string> Command::subcommandNames() const {
  std::vector<std::string> names;
  for (const CLI::App* each : app_->get_subcommands({})) names.push_back(each->get_name());
  return names;
}

void Command::flag(const std::string& names, bool& target, const std::string& help) {
  app_->add_flag(names, target, help);
}

void Command::option(const std::string& names, const std::string& value, std::string& target, const std::string& help,
                     Need need) {
  app_->add_option(names, target, help)->type_name(value)->required(need == Need::Required);
}

void Command::output(const std::string& value, std::string& target, const std::string& help) {
  app_->add_option("-o,--output", target, help)->type_name(value)->required()->check([](const std::string& path) {
    const Status local = requireLocalOutput(path);
    return local ? "" : local.error().message;
  });
}

void Command::option(const std::string& names, const std::string& value, std::optional<std::string>& target,
                     const std::string& help) {
  app_->add_option_function<std::string>(
          names, [&target](const std::string& text) { target = text; }, help)
      ->type_name(value);
}

void Command::option(const std::string& names, const std::string& value, std::vector<std::string>& target,
                     const std::string& help) {
  app_->add_option(names, target, help)->type_name(value)->allow_extra_args(false);
}

void Command::option(const std::string& names, const std::string& value, std::uint64_t& target, const std::string& help,
                     Need need) {
  // CLI11's own conversion reads "010" as octal and wraps "-1" around.
  const auto read = [&target, names](const std::string& text) {
    if (!absl::SimpleAtoi(text, &target)) throw CLI::ValidationError(names, text + " is not a whole number from 0 up");
  };
  app_->add_option_function<std::string>(names, read, help)->type_name(value)->required(need == Need::Required);
}

void Command::positionals(const std::string& name, std::vector<std::string>& target, const std::string& help,
                          Need need) {
  app_->add_option(name, target, help)->type_name("")->required(need == Need::Required);
}

void Command::onRun(std::function<Result<Exit>()> action) {
  program_->actions[app_] = std::move(action);
}

int Command::run(int argc, char** argv) {
  Result<Exit> outcome;
  try {
    app_->parse(argc, argv);
    if (program_->verbose) enableVerboseLog();
    const std::vector<CLI::App*> chosen = app_->get_subcommands();
    outcome = program_->actions.at(chosen.empty() ? app_ : chosen[0])();
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    outcome = fail("{}; see --help", error.what());
  } catch (const std::bad_alloc&) {
    outcome = fail("out of memory");
  }
  eraseProgress();
  if (const Status flushed = flushOutput(); outcome && !flushed) outcome = fail(flushed);
  if (outcome) return static_cast<int>(*outcome);
  printError(withAdvice(outcome.error()));
  return 2;
}

}  // namespace rs
