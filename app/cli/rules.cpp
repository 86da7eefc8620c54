#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/checks/rule.h"

namespace rs {

void addRules(Command& program) {
  Command command = program.subcommand("rules", "List the rules, and what each looks for");
  const auto markdown = std::make_shared<bool>();
  command.flag("--markdown", *markdown, "Print them as a page of the manual");
  command.onRun([markdown] {
    if (*markdown) {
      print(rulesPage());
    } else {
      for (const RuleInfo& info : allRules()) print(fmt::format("{:<18} {}\n", info.name, ruleHelp(info.rule)));
    }
    return Exit::Fine;
  });
}

}  // namespace rs
