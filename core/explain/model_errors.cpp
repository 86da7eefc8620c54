#include "core/base/text.h"
#include "core/explain/inquiry.h"
#include "core/model/description.h"
#include "core/preflight/preflight.h"

namespace rs {
namespace {

/// A signature that parses the data as it is stored, to write a serving function for when no model is given.
Signature signatureForData(Inquiry& inquiry) {
  constexpr std::size_t kMostFeatures = 200;
  Signature signature{.parsing = {.input = "examples", .spec = {ParseSpec::Op::Example}}};
  ParseSpec& spec = signature.parsing.spec;
  for (const FeatureProfile& feature : inquiry.profile().features) {
    if (spec.features.size() == kMostFeatures) break;
    FeatureSpec wanted = inquiry.specOf(feature);
    if (wanted.type == FeatureType::None) continue;
    wanted.decoding.reset();
    if (wanted.isList) spec.op = ParseSpec::Op::SequenceExample;
    spec.features.push_back(std::move(wanted));
  }
  return signature;
}

/// False unless a model is given that has a signature for single records.
bool blameSingleRecords(Inquiry& inquiry) {
  const auto& model = inquiry.options().model;
  if (!model) return false;
  std::vector<Signature> signatures = model->signatures;
  std::ranges::stable_partition(signatures, [](const Signature& each) { return each.name == "serving_default"; });
  if (const auto& plan = inquiry.options().plan) signatures.insert(signatures.begin(), plan->signature);
  for (const Signature& signature : signatures) {
    if (auto finding = unbatchableFinding(signature)) {
      inquiry.blame(std::move(*finding));
      return true;
    }
  }
  return false;
}

void explainScalarError(Inquiry& inquiry) {
  if (!inquiry.match("Expected serialized to be a scalar", "a batch given to a parser of single records")) return;
  if (blameSingleRecords(inquiry)) return;
  const bool modelBatches = inquiry.options().model.has_value();
  inquiry.blame({.rule = "wrong-reader",
                 .severity = Severity::Error,
                 .message = fmt::format(
                     "A batch of records reached parse_single_example, which takes one. {}",
                     modelBatches ? "The model that was given does not do that, so the code that failed is elsewhere."
                                  : "If the error came from a served model, give that model to have it checked."),
                 .effect = "The records are not the cause; the call fails whatever they hold.",
                 .fix = "Use tf.io.parse_example, or in tf.data call map before batch. This parses the data's own "
                        "features in batches.",
                 .code = servingCode(signatureForData(inquiry))});
}

void explainJsonError(Inquiry& inquiry) {
  if (!inquiry.match("No JSON object could be decoded|Expecting value: line 1 column 1", "records read as JSON"))
    return;
  blameSingleRecords(inquiry);
  const Dataset& dataset = inquiry.dataset();
  if (dataset.recordCount() == 0) return;
  const bool gzip = dataset.shard(dataset.shardOf(0)).index.compression == Compression::Gzip;
  inquiry.blame({.rule = "wrong-reader",
                 .severity = Severity::Error,
                 .message = "The file was read as lines of JSON, but it holds TFRecords.",
                 .effect = "No record reaches the model.",
                 .fix = fmt::format("Give the batch prediction job the data format {}. The model must take a vector of "
                                    "serialized records: a string input of shape [None].",
                                    gzip ? "TF_RECORD_GZIP" : "TF_RECORD")});
}

void explainFetchError(Inquiry& inquiry) {
  if (!inquiry.match(R"((?:Fetch argument|Argument `fetch` =) .*has invalid type)", "a value passed as a fetch"))
    return;
  const ExplainOptions& options = inquiry.options();
  std::string code = "results = session.run([\"OUTPUT:0\"], feed_dict={\"INPUT:0\": batch})";
  if (options.model && options.plan) code = sessionRunCode(*options.model, options.plan->signature);
  inquiry.blame({.rule = "wrong-reader",
                 .severity = Severity::Error,
                 .message =
                     "The first argument of session.run holds a value, not a tensor. It names what to fetch; the "
                     "input belongs in feed_dict.",
                 .effect = "The records are not the cause; the call fails before the model runs.",
                 .fix = fmt::format("Fetch the outputs and feed the inputs, and do not assign a result to the variable "
                                    "that holds its tensor.{}",
                                    options.model ? "" : " Give the model to have its own names filled in."),
                 .code = std::move(code)});
}

}  // namespace

void explainModelErrors(Inquiry& inquiry) {
  explainScalarError(inquiry);
  explainJsonError(inquiry);
  explainFetchError(inquiry);
}

}  // namespace rs
