#include "app/cli/command.h"

#include <map>

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>

#include "app/cli/terminal.h"

namespace rs {

struct Command::Program {
  CLI::App root;
  std::map<const CLI::App*, std::function<Result<Exit>()>> actions;
};

Command::Command(const std::string& name, const std::string& description, const std::string& version)
    : program_(std::make_shared<Program>()), app_(&program_->root) {
  app_->name(name)->description(description)->require_subcommand(0, 1);
  app_->set_version_flag("--version", name + " " + version);
}

Command::Command(std::shared_ptr<Program> program, CLI::App* app) : program_(std::move(program)), app_(app) {}

Command Command::subcommand(const std::string& name, const std::string& description) {
  return {program_, app_->add_subcommand(name, description)};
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
    const std::vector<CLI::App*> chosen = app_->get_subcommands();
    outcome = program_->actions.at(chosen.empty() ? app_ : chosen[0])();
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    outcome = fail("{}; see --help", error.what());
  } catch (const std::bad_alloc&) {
    outcome = fail("out of memory");
  }
  if (const Status flushed = flushOutput(); outcome && !flushed) outcome = fail(flushed);
  if (outcome) return static_cast<int>(*outcome);
  printError(outcome.error().message);
  return 2;
}

}  // namespace rs
