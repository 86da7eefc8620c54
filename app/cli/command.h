// Declares subcommands and their options, and runs the one that was asked for. Main thread only.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"

namespace CLI {
class App;
}

namespace rs {

/// A failed `Result` is exit status 2.
enum class Exit : std::uint8_t { Fine = 0, Faults = 1 };

enum class Need : std::uint8_t { Optional, Required };

/// Each option is read into `target`, which must live until the command has run.
class Command {
 public:
  /// The program itself, whose own action runs when no subcommand is named.
  Command(const std::string& name, const std::string& description, const std::string& version);

  Command subcommand(const std::string& name, const std::string& description);
  [[nodiscard]] std::vector<std::string> subcommandNames() const;

  void flag(const std::string& names, bool& target, const std::string& help);
  /// `names` such as "-o,--output"; `value` is what the help calls the argument.
  void option(const std::string& names, const std::string& value, std::string& target, const std::string& help,
              Need need = Need::Optional);
  void option(const std::string& names, const std::string& value, std::optional<std::string>& target,
              const std::string& help);
  /// Declares -o, which is required and names a local file.
  void output(const std::string& value, std::string& target, const std::string& help);
  /// May be given many times.
  void option(const std::string& names, const std::string& value, std::vector<std::string>& target,
              const std::string& help);
  void option(const std::string& names, const std::string& value, std::uint64_t& target, const std::string& help,
              Need need = Need::Optional);
  void positionals(const std::string& name, std::vector<std::string>& target, const std::string& help, Need need);

  void onRun(std::function<Result<Exit>()> action);

  /// Parses, runs, reports any failure, and returns the exit status.
  int run(int argc, char** argv);

 private:
  struct Program;
  Command(std::shared_ptr<Program> program, CLI::App* app);

  std::shared_ptr<Program> program_;
  CLI::App* app_;
};

}  // namespace rs
