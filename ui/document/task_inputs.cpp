#include "ui/document/task_inputs.h"

#include <absl/container/flat_hash_set.h>

#include "ui/document/column_layout.h"
#include "ui/document/document.h"
#include "ui/document/labelling.h"
#include "ui/document/model_session.h"

namespace rs {

std::optional<Analysis> TaskInputs::analysis() const {
  if (!analyzed) return std::nullopt;
  Analysis known{.profile = analyzed->profile, .complete = true};
  for (const FindingPtr& finding : analyzed->found.findings) known.findings.push_back(*finding);
  return known;
}

CheckRequest TaskInputs::check() const {
  CheckRequest request{.data = data(), .silences = silences, .listed = UINT64_MAX, .earlier = {analysis(), {}, spec}};
  if (labels) request.labels = *labels;
  for (const FindingPtr& finding : otherFindings) request.earlier.findings.push_back(*finding);
  return request;
}

TaskInputs TaskSource::gather() const {
  const FindingSet& found = analysis_.outcome().found;
  TaskInputs inputs{.dataset = document_.dataset(),
                    .readings = document_.readings(),
                    .scan = document_.scan(),
                    .labels = labels_.map(),
                    .otherFindings = findings_.posted(),
                    .silences = findings_.silences(),
                    .spec = analysis_.spec(),
                    .model = model_.model(),
                    .plan = model_.currentPlan(),
                    .columns = columns_.computed(),
                    .project = document_.project().shared()};
  if (analysis_.state() == AnalysisSession::State::Done && found.among.isWhole() && found.dataset == inputs.dataset)
    inputs.analyzed = analysis_.outcome();
  const absl::flat_hash_set<FindingPtr> own(analysis_.posted().begin(), analysis_.posted().end());
  std::erase_if(inputs.otherFindings, [&](const FindingPtr& finding) { return own.contains(finding); });
  return inputs;
}

}  // namespace rs
