// The entries that TensorFlow's parse functions refuse, given the op and the other entries.
#include <map>

#include "core/spec/spec.h"

namespace rs {
namespace {

using EntryForm = FeatureSpec::Form;

std::string refusalOfEntry(const FeatureSpec& feature, bool sequence) {
  const bool rows = feature.form == EntryForm::Rows;
  if (rows && !feature.isList && feature.required)
    return "outside a SequenceExample's lists, a FixedLenSequenceFeature needs allow_missing=True";
  if (feature.isList && feature.form == EntryForm::Fixed)
    return "a feature list needs a FixedLenSequenceFeature, not a FixedLenFeature";
  if (feature.isList && feature.padded) return "a feature list takes no default_value; use allow_missing=True";
  if (sequence && rows && !feature.isList) return "a SequenceExample's context takes no FixedLenSequenceFeature";
  if (sequence && feature.form == EntryForm::Sparse && !feature.partitions.empty())
    return "a SequenceExample takes no SparseFeature";
  return {};
}

}  // namespace

void addRefusals(ParseSpec& spec) {
  for (FeatureSpec& feature : spec.features) {
    if (feature.refusal.empty()) feature.refusal = refusalOfEntry(feature, spec.op == ParseSpec::Op::SequenceExample);
  }
}

void refuseSharedKeys(ParseSpec& spec) {
  std::map<std::pair<std::string_view, bool>, const FeatureSpec*> firsts;
  for (FeatureSpec& feature : spec.features) {
    const FeatureSpec& first = *firsts.try_emplace({feature.key, feature.isList}, &feature).first->second;
    if (feature.refusal.empty() && (first.form != feature.form || first.type != feature.type))
      feature.refusal = "another entry reads the same key with another dtype, or as another kind of feature";
  }
}

}  // namespace rs
