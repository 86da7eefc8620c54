#include "core/checks/rule.h"

#include <array>
#include <vector>

#include "core/base/text.h"

namespace rs {

std::span<const RuleInfo> allRules() {
  static constexpr std::array kRules{
#define RULE(Id, ...) RuleInfo{Rule::Id, __VA_ARGS__},
#define RECORD_RULE RULE
#include "core/checks/rules.inc"
  };
  return kRules;
}

const RuleInfo& infoOf(Rule rule) {
  return allRules()[static_cast<std::size_t>(rule)];
}

std::string ruleName(Rule rule) {
  return std::string(infoOf(rule).name);
}

Result<Rule> ruleNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const RuleInfo& info : allRules()) {
    if (info.name == name) return info.rule;
    names.emplace_back(info.name);
  }
  if (const auto near = nearestName(name, names))
    return fail("there is no rule {}; did you mean {}?", quoteName(name), quoteName(*near));
  return fail("there is no rule {}; there are {}", quoteName(name), fmt::join(names, ", "));
}

std::string ruleHelp(Rule rule) {
  const RuleInfo& info = infoOf(rule);
  return info.quietFor.empty() ? fmt::format("{}.", info.firesWhen)
                               : fmt::format("{}. Quiet or a note: {}.", info.firesWhen, info.quietFor);
}

std::string rulesPage() {
  std::string page =
      "# Rules\n\n"
      "`recordscope rules --markdown` writes this page. [findings.md](findings.md) explains severities, and how to "
      "silence a rule.\n\n"
      "| Rule | Fires when | TensorFlow | Stays quiet or a note for |\n|---|---|---|---|\n";
  for (const RuleInfo& info : allRules())
    page += fmt::format("| `{}` | {} | {} | {} |\n", info.name, info.firesWhen, info.tensorFlow, info.quietFor);
  return page;
}

}  // namespace rs
