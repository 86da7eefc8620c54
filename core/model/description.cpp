#include "core/model/description.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_replace.h>

#include "core/base/text.h"
#include "core/spec/write/python_writer.h"

namespace rs {
namespace {

void writePorts(JsonWriter& json, std::span<const Port> ports) {
  json.beginObject();
  for (const Port& port : wholePorts(ports)) {
    json.key(port.name).beginObject().field("dtype", port.dtype ? dtypeName(*port.dtype) : "other");
    writeShape(json.key("shape"), port.shape);
    json.field("tensor", port.tensor);
    if (port.part != Port::Part::Whole) json.field("sparse", true);
    if (port.hasDefault) json.field("required", false);
    json.endObject();
  }
  json.endObject();
}

void writeSignatureMembers(JsonWriter& json, const Signature& signature) {
  writePorts(json.key("inputs"), signature.inputs);
  writePorts(json.key("outputs"), signature.outputs);
  const Parsing& parsing = signature.parsing;
  writeFeatureSpecs(json.key("parses"), parsing.spec, false);
  if (parsing.spec.op == ParseSpec::Op::SequenceExample)
    writeFeatureSpecs(json.key("parses_lists"), parsing.spec, true);
  json.key("defaults").beginObject();
  for (const auto& [key, value] : parsing.defaults) writeValues(json.key(key), value);
  json.endObject().field("batches", signature.batches()).key("writes").list(signature.effects.writes);
}

std::string elementCode(const Array& values, std::size_t index) {
  if (values.dtype == DType::String) return pythonLiteral(values.strings[index]);
  const std::string text = values.text(index);
  if (!std::isfinite(values.number(index))) return fmt::format("float(\"{}\")", text);
  return isFloating(values.dtype) && text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

/// Empty if the feature has no default that is known.
std::string defaultCode(const Parsing& parsing, const FeatureSpec& feature) {
  const auto found = parsing.defaults.find(feature.key);
  if (feature.isList || found == parsing.defaults.end()) return {};
  std::vector<std::string> values;
  for (std::size_t i = 0; i < found->second.size(); ++i) values.push_back(elementCode(found->second, i));
  if (feature.shape.empty() || feature.form == FeatureSpec::Form::Rows) return values.front();
  if (values.size() > 1 && std::ranges::count(values, values.front()) == std::ssize(values))
    return fmt::format("[{}] * {}", values.front(), values.size());
  return fmt::format("[{}]", fmt::join(values, ", "));
}

std::string featureDictCode(std::string_view name, const Parsing& parsing, bool lists) {
  std::string code = fmt::format("{} = {{\n", name);
  for (const FeatureSpec& feature : parsing.spec.features) {
    if (feature.isList != lists) continue;
    std::string entry = feature.code();
    if (const std::string fallback = defaultCode(parsing, feature); !fallback.empty()) {
      entry.erase(std::min(entry.find(", default_value="), entry.size() - 1));
      entry += fmt::format(", default_value={})", fallback);
    }
    code += fmt::format("    {}: {},\n", pythonLiteral(feature.key), entry);
  }
  return code + "}\n";
}

}  // namespace

std::vector<Port> wholePorts(std::span<const Port> ports) {
  std::vector<Port> whole;
  for (const Port& port : ports) {
    if (port.part != Port::Part::Whole && port.part != Port::Part::SparseValues) continue;
    Port& kept = whole.emplace_back(port);
    if (port.part == Port::Part::Whole) continue;
    kept.name.erase(kept.name.rfind('/'));
    kept.shape.reset();
  }
  return whole;
}

void writeModel(JsonWriter& json, const Model& model) {
  const bool checkpoint = model.kind == Model::Kind::Checkpoint;
  json.beginObject().field("kind", checkpoint ? "checkpoint" : "saved_model").field("path", model.origin().string());
  if (checkpoint) {
    writeSignatureMembers(json, model.signatures.front());
  } else {
    json.key("tags").list(model.tags).key("signatures").beginObject();
    for (const Signature& signature : model.signatures) {
      writeSignatureMembers(json.key(signature.name).beginObject(), signature);
      json.endObject();
    }
    json.endObject();
  }
  json.endObject();
}

std::string parsedFeatureText(const Parsing& parsing, const FeatureSpec& feature) {
  constexpr std::size_t kMaxDefaultLength = 60;
  std::string text = feature.text();
  if (const std::string fallback = defaultCode(parsing, feature); !fallback.empty()) {
    text = absl::StrReplaceAll(text, {{", with a default", ""}});
    text += fmt::format(", {} {}", feature.form == FeatureSpec::Form::Rows ? "padded with" : "default",
                        printable(fallback, kMaxDefaultLength));
  }
  const auto& decoding = feature.decoding;
  if (!decoding) return text;
  text += fmt::format("; then {} as {}", decoding->stepName(), dtypeName(decoding->dtype));
  if (decoding->channels != 0) text += ", " + counted(decoding->channels, "channel");
  return decoding->shape ? fmt::format("{}, {}", text, shapeText(*decoding->shape)) : text;
}

std::string servingCode(const Signature& signature) {
  const Parsing& parsing = signature.parsing;
  std::string code = "import tensorflow as tf\n\n" + featureDictCode("FEATURES", parsing, false);
  std::string parse = "inputs = tf.io.parse_example(serialized, FEATURES)";
  if (parsing.spec.op == ParseSpec::Op::SequenceExample) {
    code += featureDictCode("FEATURE_LISTS", parsing, true);
    parse =
        "inputs, lists, _ = tf.io.parse_sequence_example(serialized, FEATURES, FEATURE_LISTS)\ninputs.update(lists)";
  }
  std::string decoding;
  for (const FeatureSpec& feature : parsing.spec.features) {
    if (feature.decoding) decoding += batchDecodingCode(feature) + "\n";
  }
  parse += decoding.empty() ? "\nreturn inputs" : "\noutputs = dict(inputs)\n" + decoding + "return outputs";
  return code + fmt::format(R"(

def parse(serialized):  # a vector of records; each feature gets a first dimension for the batch
    {0}


# TensorFlow 2: tf.saved_model.save(model, "folder", signatures=serve)
@tf.function(input_signature=[tf.TensorSpec([None], tf.string, name={1})])
def serve(serialized):
    return model(parse(serialized))


# An Estimator: estimator.export_saved_model("folder", serving_input_receiver_fn)
def serving_input_receiver_fn():
    serialized = tf.compat.v1.placeholder(tf.string, shape=[None])
    return tf.estimator.export.ServingInputReceiver(parse(serialized), {{{1}: serialized}}))",
                            absl::StrReplaceAll(parse, {{"\n", "\n    "}}), pythonLiteral(parsing.input));
}

std::optional<std::string> usualConstant(const Port& input) {
  if (!input.dtype || !input.shape.value_or(Shape()).empty()) return std::nullopt;
  if (input.dtype == DType::Bool && mentions(input.name, {"train", "phase"})) return "false";
  if (isFloating(*input.dtype) && mentions(input.name, {"keep"})) return "1.0";
  return std::nullopt;
}

std::string sessionRunCode(const Model& model, const Signature& signature,
                           const std::map<std::string, std::string>& constants) {
  const std::string path = pythonLiteral(model.origin().native());
  std::string code = "import tensorflow.compat.v1 as tf\n\nwith tf.Session(graph=tf.Graph()) as session:\n";
  if (model.kind == Model::Kind::Checkpoint) {
    code +=
        fmt::format("    saver = tf.train.import_meta_graph({}, clear_devices=True)\n    saver.restore(session, {})\n",
                    pythonLiteral(model.file.native()), path);
  } else {
    std::vector<std::string> tags;
    std::ranges::transform(model.tags, std::back_inserter(tags), pythonLiteral);
    code += fmt::format("    tf.saved_model.load(session, [{}], {})\n", fmt::join(tags, ", "), path);
  }
  std::vector<std::string> fetches;
  for (const Port& output : signature.outputs) fetches.push_back(pythonLiteral(output.tensor));
  code += fmt::format("    results = session.run(\n        [{}],\n        feed_dict={{\n", fmt::join(fetches, ", "));
  for (const Port& input : signature.inputs) {
    if (input.hasDefault) continue;
    std::string value = input.shape == Shape() ? "value" : "batch";
    const auto chosen = constants.find(input.name);
    const std::string constant = chosen != constants.end() ? chosen->second : usualConstant(input).value_or("");
    if (constant == "true" || constant == "false") value = constant == "true" ? "True" : "False";
    // Numbers, and lists of them, are written alike in JSON and in Python.
    if (!constant.empty() && constant.find_first_not_of("0123456789+-.eE[], ") == std::string::npos) value = constant;
    code += fmt::format("            {}: {},  # {}\n", pythonLiteral(input.tensor), value, portTypeText(input));
  }
  return code + "        },\n    )";
}

}  // namespace rs
