#include "core/checks/dry_run/model_findings.h"

#include "core/base/text.h"
#include "core/model/description.h"
#include "core/model/run/known_ops.h"

namespace rs {
namespace {

Finding writesFinding(const Signature& signature) {
  return {
      .rule = Rule::WritesFiles,
      .severity = Severity::Warning,
      .message = fmt::format("Running signature {} writes or deletes files, with {}.", quoteName(signature.name),
                             opsText(signature.effects.writes)),
      .effect = "It can replace any file that you can, your data included.",
      .fix = "Export the model without that. If you trust it, pass --allow-writes, or allow it when the window asks."};
}

Finding pythonFinding(const Signature& signature) {
  return {.rule = Rule::MissingOp,
          .severity = Severity::Error,
          .message = fmt::format("Signature {} calls Python code that is not saved with the model, with {}.",
                                 quoteName(signature.name), opsText(signature.effects.needPython)),
          .effect = "Every call fails outside the process that made the model.",
          .fix = "Replace tf.py_function or tf.numpy_function with TensorFlow's own ops, and export it again."};
}

Finding missingOpFinding(const MissingOps& missing) {
  if (missing.whyUnknown) {
    return {
        .rule = Rule::NotJudged,
        .message = fmt::format("Not judged: whether the model loads. It uses {}, which standard TensorFlow does not "
                               "have, and yours could not be asked: {}.",
                               opsText(missing.ops), printable(*missing.whyUnknown)),
        .effect = "Without a library that defines its ops, the model does not load.",
        .fix = "Make TensorFlow available, and check again with the model's op library."};
  }
  return {.rule = Rule::MissingOp,
          .severity = Severity::Error,
          .message = fmt::format("The model uses {}, which this TensorFlow does not have.", opsText(missing.ops)),
          .effect = "The model does not load: \"Op type not registered\".",
          .fix =
              "Add the op library (.so) that defines it, with --op-library or Model > Load an op library; or use the "
              "TensorFlow that exported the model."};
}

}  // namespace

std::optional<Finding> unbatchableFinding(const Signature& signature) {
  const Port* input = signature.recordInput();
  if (input == nullptr || signature.batches()) return std::nullopt;
  return Finding{
      .rule = Rule::UnbatchableModel,
      .severity = Severity::Warning,
      .message = fmt::format("Signature {} takes one serialized record a call: its input {} {}.",
                             quoteName(signature.name), quoteName(input->name),
                             signature.parsing.single ? "is parsed as a single record" : "is " + portTypeText(*input)),
      .effect =
          "Batch prediction sends a vector of records, and fails with \"Expected serialized to be a scalar\", or "
          "with \"No JSON object could be decoded\" if it takes the file for JSON. recordscope runs the model one "
          "record a call.",
      .fix =
          "Export it again with an input of shape [None] and tf.io.parse_example. Every later step must keep the "
          "batch as its first dimension.",
      .code = servingCode(signature)};
}

std::vector<Finding> modelFindings(const RunPlan& plan, const std::stop_token& stop) {
  const Signature& signature = plan.signature;
  std::vector<Finding> findings;
  if (const MissingOps missing = missingOps(plan.ops, plan.opLibraries, stop); !missing.ops.empty())
    findings.push_back(missingOpFinding(missing));
  if (!signature.effects.needPython.empty()) findings.push_back(pythonFinding(signature));
  if (!signature.effects.writes.empty()) findings.push_back(writesFinding(signature));
  if (auto finding = unbatchableFinding(signature)) findings.push_back(std::move(*finding));
  return findings;
}

}  // namespace rs
