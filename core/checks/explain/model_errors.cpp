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
  if (explainer.peek("to be a scalar, got shape: .{0,80}ParseTensor") ||
      !explainer.match("Expected serialized to be a scalar", "a batch given to a parser of single records"))
    return;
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

void explainInputType(Explainer& explainer) {
  const auto types =
      explainer.match(R"(was expected to be an? (\w+) tensor but is an? (\w+) tensor)", "the dtype of a model's input");
  if (!types) return;
  const auto wanted = dtypeOfTensorFlowName((*types)[0]);
  const auto given = dtypeOfTensorFlowName((*types)[1]);
  if (!wanted || !given || wanted == DType::String || given == DType::String) return;
  const std::string mistake =
      fmt::format("The call wants {}, and got {}. A record holds only int64 and float32, and nothing is cast for you.",
                  dtypeName(*wanted), dtypeName(*given));
  const std::string fix = fmt::format("Cast it to {} after parsing.", dtypeName(*wanted));
  const std::optional<RunPlan>& plan = explainer.options().plan;
  for (const Binding& binding : plan ? std::span(plan->bindings) : std::span<const Binding>()) {
    const FeatureProfile* feature =
        binding.source == Binding::Source::Feature ? explainer.profile().find(binding.from) : nullptr;
    if (feature == nullptr || binding.input.dtype != wanted) continue;
    const FeatureSpec spec = explainer.specOf(*feature);
    if ((spec.decoding ? spec.decoding->dtype : dtypeOf(spec.type)) != given) continue;
    explainer.blameCode(
        feature, fmt::format("It feeds the input {}. {}", quoteName(binding.input.name), mistake), fix,
        spec.decoding ? "" : fmt::format("{0} = tf.cast({0}, {1})", featureCode(*feature), dtypeCode(*wanted)));
  }
  if (explainer.hasFindings()) return;
  explainer.blameCode(nullptr, mistake,
                      fmt::format("Find the input that is {}, and cast it with tf.cast(x, {}).{}", dtypeName(*given),
                                  dtypeCode(*wanted), plan ? "" : " Give the model to have that input named."),
                      "");
}

/// Calls a signature of a SavedModel with plain TensorFlow.
std::string loadingCode(const Model& model, const Signature& signature) {
  return fmt::format("model = tf.saved_model.load({})\nserve = model.signatures[{}]",
                     pythonLiteral(model.origin().string()), pythonLiteral(signature.name));
}

void explainLoadingErrors(Explainer& explainer) {
  const std::optional<Model>& model = explainer.options().model;
  const auto signature =
      model && model->kind == Model::Kind::SavedModel ? model->signature() : fail("no SavedModel is given");
  const std::string unknown = model ? "" : " Give the model to have its own signatures named.";
  constexpr const char* kNoSignature =
      R"(KeyError: '(?:serving_default|predict)'|Could not find signature|Serving signature (?:key|name)\b.{0,80}(?:not found|does not exist)|)"
      R"('(?:_UserObject|AutoTrackable)' object (?:is not callable|has no attribute '(?:predict|summary)'))";
  if (explainer.match(kNoSignature, "a model's signatures")) {
    if (model && model->signatures.empty()) {
      explainer.blameCode(nullptr, "The model was saved with no signature, so nothing can call it by name.",
                          "Save it again with `signatures=`: a tf.function with an input_signature. A Keras model has "
                          "export(path) for that.",
                          "");
    } else {
      std::vector<Port> names;
      for (const Signature& each : model ? std::span(model->signatures) : std::span<const Signature>())
        names.push_back({each.name});
      explainer.blameCode(
          nullptr,
          "What tf.saved_model.load gives is no Keras model: it is called through a signature that it has." +
              (names.empty() ? "" : " This one has " + portNames(names) + "."),
          "Call one of model.signatures, with its inputs as keyword arguments." + unknown,
          signature ? loadingCode(*model, *signature) : "");
    }
  }
  if (explainer.match("Keras 3 only supports V3|legacy SavedModel format is not supported",
                      "Keras 3 and a SavedModel")) {
    explainer.blameCode(nullptr, "Keras 3 does not load a SavedModel as a Keras model.",
                        "For inference, load it with tf.saved_model.load or keras.layers.TFSMLayer. To train it on, "
                        "load it with the tf_keras package." +
                            unknown,
                        signature ? loadingCode(*model, *signature) : "");
  }
}

}  // namespace

void explainModelErrors(Explainer& explainer) {
  explainScalarError(explainer);
  explainJsonError(explainer);
  explainFetchError(explainer);
  explainInputType(explainer);
  explainLoadingErrors(explainer);
}

}  // namespace rs
