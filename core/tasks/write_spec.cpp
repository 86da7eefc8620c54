#include "core/tasks/write_spec.h"

namespace rs {
namespace {

std::map<std::string, DecodingFaults> decodingFaultsIn(const Findings& findings) {
  std::map<std::string, DecodingFaults> faults;
  for (const Finding& finding : findings) {
    if (!finding.feature) continue;
    const bool fails =
        finding.error == TensorFlowError::UndecodablePicture || finding.error == TensorFlowError::UndecodableValue;
    const bool pastLimit = finding.rule == Rule::NotJudged && finding.severity == Severity::Warning;
    auto& [undecodable, missized] = faults[*finding.feature];
    if (fails || pastLimit) undecodable = std::max(undecodable, finding.count.value_or(1));
    if (finding.rule == Rule::SizeMismatch) missized = finding.count.value_or(1);
  }
  return faults;
}

}  // namespace

Result<SpecOutcome> runWriteSpec(const SpecRequest& request, const TaskContext& context) {
  const auto checked =
      runWholeCheck({.data = request.data, .judgesFiles = false, .earlier = {request.analysis}}, context);
  if (!checked) return fail(checked);
  const Selection& data = checked->data;
  const Profile& profile = *checked->analysis.profile;
  if (const TranslatorPtr translator = data.dataset->fileList().knownTranslator();
      translator && translator->traits().parsing.empty())
    return fail("these records are read as {}, which no feature spec describes; {}", translator->traits().title,
                translator->traits().isSavedDataset
                    ? "load the folder with tf.data.Dataset.load"
                    : "parse them with the class that protoc makes, or with tf.io.decode_proto");
  if (profile.features.empty()) return fail("these records have no features: they are empty, or are not Examples");
  SpecOutcome outcome{data.dataset,
                      inferSpec(*data.dataset, profile, decodingFaultsIn(checked->analysis.findings), data.readings),
                      profile.featuresLeftOut};
  outcome.inferred.spec.constraints = inferConstraints(profile);
  return data.sampled().map([&] { return std::move(outcome); });
}

}  // namespace rs
