// Errors of code that parses a feature, and then uses it as what it is not.
#include "core/base/text.h"
#include "core/checks/explain/explainer.h"
#include "core/checks/files/container_rules.h"
#include "core/checks/label_map.h"
#include "core/spec/write/python_writer.h"

namespace rs {
namespace {

/// A decoder takes one string, and was given a list of them.
void explainListToDecoder(Explainer& explainer) {
  for (const FeatureProfile& feature : explainer.profile().features) {
    const FeatureSpec spec = feature.commonestType() == FeatureType::Binary ? explainer.specOf(feature) : FeatureSpec();
    if (!spec.decoding || spec.decoding->step == Decoding::Step::Raw) continue;
    const bool several = feature.isList || feature.lengths.most > 1;
    explainer.blameCode(
        &feature,
        several ? "The decoder takes one string, and got all of them."
                : "The decoder takes one string, and got a list or a batch of them.",
        several ? "Decode them one by one."
                : "Parse it as a scalar, not with the shape [1] or as a VarLenFeature, and decode before batching.",
        fmt::format("# {}\n{}", spec.entryCode(), decodingCode(spec)));
  }
}

void explainSparse(Explainer& explainer) {
  const auto dtype = explainer.peek(R"(values=Tensor\([^)]*\), dtype=(\w+)\))");
  std::vector<const FeatureProfile*> features;
  for (const FeatureProfile& feature : explainer.profile().features) {
    const FeatureType type = feature.commonestType();
    if (type != FeatureType::None && (!dtype || (*dtype)[0] == dtypeName(dtypeOf(type)))) features.push_back(&feature);
  }
  const auto varies = [](const FeatureProfile* each) { return each->lengths.least != each->lengths.most; };
  // Any feature may have been parsed so, but those of varying length are what it is for.
  if (std::ranges::any_of(features, varies)) std::erase_if(features, std::not_fn(varies));
  constexpr std::size_t kMaxBlamed = 3;
  for (const FeatureProfile* feature : std::span(features).first(std::min(kMaxBlamed, features.size()))) {
    const FeatureSpec sparse{.key = feature->key, .type = feature->commonestType(), .form = FeatureSpec::Form::Sparse};
    explainer.blameCode(
        feature,
        "A VarLenFeature gives a SparseTensor, which most ops do not take. The error does not say which feature it is.",
        "Make it dense with tf.sparse.to_dense right after parsing.",
        fmt::format("# {}\nvalue = tf.sparse.to_dense({})", sparse.entryCode(), featureCode(*feature)));
  }
}

/// Class numbers were given to a loss that wants one-hot rows, or the other way round.
void explainLabelForm(Explainer& explainer) {
  for (const FeatureProfile& feature : explainer.profile().features) {
    if (!namesLabel(feature.key) || feature.isList || feature.numbers.finite == 0 ||
        feature.lengths.least != feature.lengths.most)
      continue;
    const double most = feature.numbers.most.number();
    const bool oneHot =
        feature.lengths.most > 1 && most == 1 && feature.numbers.finite - feature.numbers.zeros == feature.present;
    if (oneHot) {
      explainer.blameCode(&feature, "Each is one-hot, and a sparse loss wants class numbers.",
                          "Use categorical_crossentropy, or turn each into its number.",
                          fmt::format("label = tf.argmax({}, axis=-1)", featureCode(feature)));
    } else if (feature.lengths.most == 1 && feature.commonestType() == FeatureType::Int64) {
      explainer.blameCode(&feature,
                          "Each is a class number, and the loss wants one value for each of the model's outputs.",
                          "Use sparse_categorical_crossentropy, or make the labels one-hot with tf.one_hot.", "");
    }
  }
}

}  // namespace

void explainUsageErrors(Explainer& explainer) {
  constexpr const char* kListToDecoder =
      R"(Shape must be rank 0 but is rank [12] for .{0,80}?(?:Decode|ParseTensor)|`?contents`? must be scalar, got shape|)"
      R"(Expected `?serialized`? to be a scalar, got shape: .{0,80}ParseTensor)";
  if (explainer.match(kListToDecoder, "a list of strings given to a decoder")) explainListToDecoder(explainer);
  constexpr const char* kSparse =
      R"(convert (?:elements of|object of type|a value)[^.]{0,80}?.{0,80}?SparseTensor|'SparseTensor' object (?:is not|has no)|)"
      R"(Expected .{0,80}got .{0,80}SparseTensor|Expected binary or unicode string, got .{0,80}SparseTensor)";
  if (explainer.match(kSparse, "a sparse tensor that is used as a dense one")) explainSparse(explainer);
  constexpr const char* kLabelForm =
      R"(Shapes \((?:None|\d+),(?: 1)?\) and \((?:None|\d+), \d+\) are incompatible|`target` and `output` must have the same (?:rank|shape)|)"
      R"(logits and labels must have the same first dimension|Argument `output` must have rank \(ndim\) `target.ndim - 1`|)"
      R"(`labels.shape` must equal `logits.shape`|You are passing a target array of shape)";
  if (explainer.match(kLabelForm, "the form of the labels")) {
    const std::size_t before = explainer.findingCount();
    explainLabelForm(explainer);
    explainer.markInferredAfter(before);
  }
  if (const auto name = explainer.match(
          R"(module 'tensorflow' has no attribute '(FixedLenFeature|VarLenFeature|FixedLenSequenceFeature|parse_\w*example|decode_raw|python_io)')",
          "a name of TensorFlow 1"))
    explainer.blameCode(nullptr, fmt::format("tf.{} is a name of TensorFlow 1.", (*name)[0]),
                        (*name)[0] == "python_io" ? "Use tf.io.TFRecordWriter and tf.data.TFRecordDataset."
                                                  : fmt::format("Use tf.io.{}.", (*name)[0]),
                        "");
  if (explainer.match("Your input ran out of data", "an input that ended early")) {
    for (const Finding& finding : containerFindings(explainer.dataset())) {
      if (finding.severity != Severity::Note) explainer.blame(finding);
    }
    explainer.concludeWith(
        fmt::format("These files are whole, and hold {}. steps_per_epoch times the batch size must be no more than "
                    "that, unless the dataset has repeat().",
                    counted(explainer.dataset().recordCount(), "record")));
  }
}

}  // namespace rs
