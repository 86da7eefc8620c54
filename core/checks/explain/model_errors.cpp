#include "core/base/text.h"
#include "core/checks/dry_run/preflight.h"
#include "core/checks/explain/explainer.h"
#include "core/model/description.h"

namespace rs {
namespace {

/// A signature that parses the data as it is stored, to write a serving function for when no model is given.
Signature signatureForData(Explainer& explainer) {
  constexpr std::size_t kMaxFeatures = 200;
  Signature signature{.parsing = {.input = "examples", .spec = {ParseSpec::Op::Example}}};
  ParseSpec& spec = signature.parsing.spec;
  for (const FeatureProfile& feature : explainer.profile().features) {
    if (spec.features.size() == kMaxFeatures) break;
    FeatureSpec wanted = explainer.specOf(feature);
    if (wanted.type == FeatureType::None) continue;
    wanted.decoding.reset();
    if (wanted.isList) spec.op = ParseSpec::Op::SequenceExample;
    spec.features.push_back(std::move(wanted));
  }
  return signature;
}

/// False unless a model is given that has a signature for single records.
bool blameSingleRecords(Explainer& explainer) {
  const auto& model = explainer.options().model;
  if (!model) return false;
  std::vector<Signature> signatures = model->signatures;
  std::ranges::stable_partition(signatures, [](const Signature& each) { return each.name == "serving_default"; });
  if (const auto& plan = explainer.options().plan) signatures.insert(signatures.begin(), plan->signature);
  for (const Signature& signature : signatures) {
    if (auto finding = unbatchableFinding(signature)) {
      explainer.blame(std::move(*finding));
      return true;
    }
  }
  return false;
}

void explainScalarError(Explainer& explainer) {
  if (!explainer.match("Expected serialized to be a scalar", "a batch given to a parser of single records")) return;
  if (blameSingleRecords(explainer)) return;
  const bool modelBatches = explainer.options().model.has_value();
  explainer.blame({.rule = Rule::WrongReader,
                   .severity = Severity::Error,
                   .message = fmt::format(
                       "A batch of records reached parse_single_example, which takes one. {}",
                       modelBatches ? "The model that was given does not do that, so the code that failed is elsewhere."
                                    : "If the error came from a served model, give that model to have it checked."),
                   .effect = "The records are not the cause; the call fails whatever they hold.",
                   .fix = "Use tf.io.parse_example, or in tf.data call map before batch. This parses the data's own "
                          "features in batches.",
                   .code = servingCode(signatureForData(explainer))});
}

void explainJsonError(Explainer& explainer) {
  if (!explainer.match("No JSON object could be decoded|Expecting value: line 1 column 1", "records read as JSON"))
    return;
  blameSingleRecords(explainer);
  const Dataset& dataset = explainer.dataset();
  if (dataset.recordCount() == 0) return;
  const bool gzip = dataset.shard(dataset.shardOf(0)).index.compression == Compression::Gzip;
  explainer.blame(
      {.rule = Rule::WrongReader,
       .severity = Severity::Error,
       .message = "The file was read as lines of JSON, but it holds TFRecords.",
       .effect = "No record reaches the model.",
       .fix = fmt::format("Give the batch prediction job the data format {}. The model must take a vector of "
                          "serialized records: a string input of shape [None].",
                          gzip ? "TF_RECORD_GZIP" : "TF_RECORD")});
}

void explainFetchError(Explainer& explainer) {
  if (!explainer.match(R"((?:Fetch argument|Argument `fetch` =) .*has invalid type)", "a value passed as a fetch"))
    return;
  const ExplainOptions& options = explainer.options();
  std::string code = "results = session.run([\"OUTPUT:0\"], feed_dict={\"INPUT:0\": batch})";
  if (options.model && options.plan) code = sessionRunCode(*options.model, options.plan->signature);
  explainer.blame(
      {.rule = Rule::WrongReader,
       .severity = Severity::Error,
       .message = "The first argument of session.run holds a value, not a tensor. It names what to fetch; the "
                  "input belongs in feed_dict.",
       .effect = "The records are not the cause; the call fails before the model runs.",
       .fix = fmt::format("Fetch the outputs and feed the inputs, and do not assign a result to the variable "
                          "that holds its tensor.{}",
                          options.model ? "" : " Give the model to have its own names filled in."),
       .code = std::move(code)});
}

}  // namespace

void explainModelErrors(Explainer& explainer) {
  explainScalarError(explainer);
  explainJsonError(explainer);
  explainFetchError(explainer);
}

}  // namespace rs
