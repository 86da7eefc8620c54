// What ParseExample and ParseSequenceExample say.
#include "core/base/text.h"
#include "core/checks/explain/explainer.h"
#include "core/query/filter.h"

namespace rs {
namespace {

FeatureType typeNamed(std::string_view name) {
  if (name == "int64") return FeatureType::Int64;
  if (name == "float" || name == "float32") return FeatureType::Float;
  return name == "string" || name == "bytes" ? FeatureType::Binary : FeatureType::None;
}

/// The feature of that key as the data has it, to be altered into what the code asked for.
FeatureSpec askedFor(Explainer& explainer, const std::string& key, FeatureType type, FeatureSpec::Form form) {
  const FeatureProfile* feature = explainer.profile().find(key);
  if (type == FeatureType::None) type = feature != nullptr ? feature->commonestType() : FeatureType::Binary;
  FeatureSpec spec{.key = key, .type = type, .form = form, .isList = feature != nullptr && feature->isList};
  const auto* usual = feature != nullptr ? feature->lengths.commonest() : nullptr;
  if (usual != nullptr && usual->first > 1) spec.shape = {static_cast<std::int64_t>(usual->first)};
  if (spec.isList && form == FeatureSpec::Form::Fixed) spec.form = FeatureSpec::Form::Rows;
  return spec;
}

/// If every record is at fault, it is the reader that is wrong.
void blameRejected(Explainer& explainer, const FeatureSpec& spec, Fault fault, const std::string& knownOfWanted) {
  for (Finding& finding : explainer.tryFeature(spec, fault, knownOfWanted)) {
    const FeatureProfile* feature = explainer.profile().find(spec.key);
    const bool always = feature != nullptr && finding.count == feature->present;
    if (const auto* usual = feature != nullptr ? feature->lengths.commonest() : nullptr;
        fault == Fault::WrongCount && usual != nullptr && usual->first > 1 &&
        finding.count.value_or(0) * 2 < feature->present)
      finding.code = paddingCode(spec.key, spec.type, spec.isList, usual->first);
    explainer.blame(std::move(finding));
    if (always && fault != Fault::Absent && explainer.specOf(*feature).decoding)
      explainer.blameReader(*feature, "It must be parsed as it is stored, and decoded afterwards.");
  }
}

void explainRequired(Explainer& explainer) {
  constexpr const char* kSubject = "a missing feature";
  auto found =
      explainer.match(R"(Feature: (.*?) (?:\(data type: (\w+)\) )?is required but could not be found)", kSubject);
  const auto ofSequence =
      explainer.match(R"((Context feature|Feature list) '(.*?)' is required but could not be found)", kSubject);
  // What a SequenceExample's parser says of a context feature that no record of the batch has.
  if (const auto inContext = explainer.match(
          R"(Inconsistent max number of elements for feature (.*?): expected \d+, but found 0\b)", kSubject))
    found = {(*inContext)[0], ""};
  if (ofSequence) found = {(*ofSequence)[1], ""};
  if (!found) return;
  FeatureSpec spec = askedFor(explainer, (*found)[0], typeNamed((*found)[1]), FeatureSpec::Form::Fixed);
  spec.isList = ofSequence && (*ofSequence)[0] == "Feature list";
  spec.form = spec.isList ? FeatureSpec::Form::Rows : FeatureSpec::Form::Fixed;
  spec.required = true;
  blameRejected(explainer, spec, Fault::Absent, spec.isList ? "a required feature list" : "a required feature");
}

void explainType(Explainer& explainer, const std::string& key) {
  const auto expected = explainer.peek(R"([Ee]xpected type: (\w+))");
  const auto actual = explainer.peek(R"((?:match\. Data type|Actual type): (\w+))");
  const FeatureProfile* feature = explainer.profile().find(key);
  if (feature == nullptr || (actual && feature->ofType(typeNamed((*actual)[0])).count == 0)) return;
  const FeatureType type = expected ? typeNamed((*expected)[0]) : FeatureType::None;
  blameRejected(explainer, askedFor(explainer, key, type, FeatureSpec::Form::Fixed), Fault::WrongType,
                expected ? printable((*expected)[0]) : "one type");
}

void explainCount(Explainer& explainer, const std::string& key, const Captures& sizes) {
  const FeatureProfile* feature = explainer.profile().find(key);
  Shape shape = shapeIn(sizes[2]);
  const bool rows = !shape.empty() && shape[0] == kUnknownSize;
  if (rows) shape.erase(shape.begin());
  // For rows, TensorFlow counts the values of the whole batch.
  const bool strided = sizes[0] == "Saw";
  if (feature == nullptr || !elementCount(shape) ||
      (!strided && !feature->lengths.classes.contains(feature->lengths.classOf(numberIn(sizes[1])))))
    return;
  FeatureSpec spec =
      askedFor(explainer, key, FeatureType::None, rows || strided ? FeatureSpec::Form::Rows : FeatureSpec::Form::Fixed);
  spec.shape = shape;
  blameRejected(explainer, spec, Fault::WrongCount,
                fmt::format("{} {}", rows || strided ? "rows of" : "the shape", shapeCode(shape)));
}

/// For one record at a time, TensorFlow says neither how many values it found nor how many it wanted.
void explainUnsaidCount(Explainer& explainer, const std::string& key) {
  const FeatureProfile* feature = explainer.profile().find(key);
  if (feature == nullptr) return;
  FeatureSpec spec = askedFor(explainer, key, FeatureType::None, FeatureSpec::Form::Fixed);
  blameRejected(explainer, spec, Fault::WrongCount, "a fixed number of values");
  if (!explainer.hasFindings()) blameRejected(explainer, spec, Fault::Malformed, "a feature");
  if (!explainer.hasFindings())
    explainer.blameReader(*feature, "The shape that the code asks for must hold another number of values.");
}

}  // namespace

void explainParseErrors(Explainer& explainer) {
  explainRequired(explainer);
  if (const auto counts = explainer.match(
          R"(Inconsistent (?:max )?number of elements for feature (.*?)(?: in example \S+)?: expected (\d+), but found ([1-9]\d*))",
          "the length of a feature"))
    explainCount(explainer, (*counts)[0], {"", (*counts)[2], (*counts)[1]});
  if (const auto steps = explainer.match(
          R"(Feature list '(.*?)' has an unexpected number of values\. Total values size: (\d+) is not consistent with output shape: (\[[^\]]*\]))",
          "the length of a step"))
    explainCount(explainer, (*steps)[0], {"Saw", (*steps)[1], (*steps)[2]});
  constexpr const char* kKey =
      R"((?:Key|Feature|Context feature|Feature list): (.*?)(?:, Index: \d+)?\. (?:Data types don't match|Number of|Can't parse serialized))";
  if (const auto keyed = explainer.match(kKey, "the type or the length of a feature")) {
    const std::string& key = (*keyed)[0];
    if (explainer.peek("Data types don't match")) explainType(explainer, key);
    if (const auto sizes =
            explainer.peek(R"((Saw|[Vv]alues size:) (\d+) (?:values )?but output shape(?: is)?: (\[[^\]]*\]))")) {
      explainCount(explainer, key, *sizes);
    } else if (explainer.peek("Can't parse serialized")) {
      explainUnsaidCount(explainer, key);
    }
  }
  if (explainer.match(
          "Could not parse example input|Unsupported datatype|Invalid protocol message input|Error parsing message",
          "a record that is no Example")) {
    for (Finding finding : explainer.analysis().findings) {
      if (finding.error != TensorFlowError::NotAnExample) continue;
      finding.severity = Severity::Error;
      explainer.blame(std::move(finding));
    }
  }
}

}  // namespace rs
