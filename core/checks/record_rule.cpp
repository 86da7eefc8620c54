#include "core/checks/record_rule.h"

#include "core/base/text.h"

namespace rs {

void FeatureRule::report(const Evidence& evidence, Findings& findings) const {
  constexpr std::size_t kMaxNotes = 5;
  Findings notes;
  for (const FeatureProfile& feature : evidence.profile.features) {
    std::optional<Finding> finding = judge(evidence, feature);
    if (!finding) continue;
    finding->feature = feature.key;
    (finding->severity == Severity::Note ? notes : findings).push_back(std::move(*finding));
  }
  // Many notes of one kind would bury the faults.
  if (notes.size() > kMaxNotes) {
    notes[0].message += fmt::format(" Much the same holds for {} and {}; the profile has each one's figures.",
                                    quoteName(*notes[1].feature), counted(notes.size() - 2, "other feature"));
    notes.resize(1);
  }
  findings.insert(findings.end(), notes.begin(), notes.end());
}

}  // namespace rs
