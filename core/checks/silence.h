// Findings that the user does not want to hear of. Plain values, usable on any thread.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/base/result.h"
#include "core/checks/finding.h"

namespace rs {

struct Silence {
  Rule rule = Rule::NotJudged;
  /// Nothing for every feature.
  std::optional<std::string> feature;

  /// Reads "RULE" or "RULE:KEY". Fails if there is no such rule.
  static Result<Silence> parse(std::string_view text);
  [[nodiscard]] std::string text() const { return ruleName(rule) + (feature ? ":" + *feature : ""); }

  [[nodiscard]] bool covers(const Finding& finding) const {
    return finding.rule == rule && (!feature || feature == finding.feature);
  }
  bool operator==(const Silence&) const = default;
};

bool isSilenced(const Finding& finding, std::span<const Silence> silences);

/// Gives how many there were.
std::size_t dropSilenced(Findings& findings, std::span<const Silence> silences);

}  // namespace rs
