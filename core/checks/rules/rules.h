// The rules about records, a file each. Usable on any thread.
#pragma once

#include "core/checks/label_map.h"
#include "core/checks/rule.h"

namespace rs {

RulePtr unparsableRule();
RulePtr missingFeatureRule();
RulePtr emptyFeatureRule();
RulePtr mixedTypeRule();
RulePtr oddLengthRule();
RulePtr notFiniteRule();
/// `samples` are records from all over the dataset. No rule keeps them.
RulePtr unevenListsRule(std::span<const Example> samples);
RulePtr oddShapeRule();
RulePtr sizeMismatchRule();
RulePtr brokenImageRule();
RulePtr brokenValueRule();
RulePtr wrongFormatRule();
RulePtr blankImageRule();
RulePtr badBoxRule(Readings readings);

RulePtr sortedByLabelRule();
RulePtr unknownLabelRule(std::span<const Example> samples, std::optional<LabelMap> labels);

/// Flags that are raised in one place and read in another.
inline constexpr std::string_view kBlankFlag = "blank";

/// Whether enough of the records are Examples for rules about features to mean anything.
bool holdsExamples(const Profile& profile);

}  // namespace rs
