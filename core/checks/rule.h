// What a finding can be about. Stateless.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/base/result.h"

namespace rs {

enum class Rule : std::uint8_t {
#define RULE(Id, ...) Id,
#define RECORD_RULE RULE
#include "core/checks/rules.inc"
};

/// The texts are Markdown, and the last two may be empty.
struct RuleInfo {
  Rule rule;
  std::string_view name;
  std::string_view firesWhen;
  std::string_view tensorFlow;
  std::string_view quietFor;
};

std::span<const RuleInfo> allRules();
const RuleInfo& infoOf(Rule rule);
std::string ruleName(Rule rule);
/// Fails, naming the nearest, if there is none.
Result<Rule> ruleNamed(std::string_view name);

/// A sentence or two on what the rule looks for.
std::string ruleHelp(Rule rule);
/// The whole of docs/rules.md.
std::string rulesPage();

}  // namespace rs
