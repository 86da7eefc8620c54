#include "core/checks/silence.h"

#include <algorithm>

#include "core/base/text.h"

namespace rs {

Result<Silence> Silence::parse(std::string_view text) {
  static const std::vector<std::string> rules{
      "truncated",       "corrupt-record",   "oversized-block",   "not-tfrecord",
      "empty-file",      "missing-shard",    "mixed-compression", "unparsable",
      "missing-feature", "empty-feature",    "mixed-type",        "odd-length",
      "not-finite",      "uneven-lists",     "odd-shape",         "size-mismatch",
      "broken-image",    "wrong-format",     "blank-image",       "bad-box",
      "duplicate",       "sorted-by-label",  "unknown-label",     "too-many-features",
      "spec-mismatch",   "wrong-reader",     "unbatchable-model", "leak",
      "schema-drift",    "value-drift",      "unreadable-file",   "not-judged",
      "broken-value",    "schema-violation", "missing-op",        "writes-files"};
  const std::size_t colon = text.find(':');
  Silence silence{std::string(text.substr(0, colon))};
  if (colon != text.npos) silence.feature = text.substr(colon + 1);
  if (std::ranges::find(rules, silence.rule) != rules.end()) return silence;
  const auto near = nearestName(silence.rule, rules);
  return fail(
      "there is no rule {}; {}", quoteName(silence.rule),
      near ? fmt::format("did you mean {}?", quoteName(*near)) : fmt::format("there are {}", fmt::join(rules, ", ")));
}

bool isSilenced(const Finding& finding, std::span<const Silence> silences) {
  return std::ranges::any_of(silences, [&](const Silence& silence) { return silence.covers(finding); });
}

}  // namespace rs
