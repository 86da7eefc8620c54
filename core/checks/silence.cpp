#include "core/checks/silence.h"

#include <algorithm>

namespace rs {

Result<Silence> Silence::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  return ruleNamed(text.substr(0, colon)).map([&](Rule rule) {
    return colon == text.npos ? Silence{rule} : Silence{rule, std::string(text.substr(colon + 1))};
  });
}

bool isSilenced(const Finding& finding, std::span<const Silence> silences) {
  return std::ranges::any_of(silences, [&](const Silence& silence) { return silence.covers(finding); });
}

std::size_t dropSilenced(Findings& findings, std::span<const Silence> silences) {
  return std::erase_if(findings, [&](const Finding& each) { return isSilenced(each, silences); });
}

}  // namespace rs
