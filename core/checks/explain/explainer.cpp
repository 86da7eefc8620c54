#include "core/checks/explain/explainer.h"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/profile/describe.h"
#include "core/query/find.h"
#include "core/spec/write/python_writer.h"

namespace rs {
namespace {

/// Errors hold raw bytes of records, so they are matched byte by byte.
RE2 bytePattern(const char* pattern) {
  return {pattern, RE2::Latin1};
}

std::string decoderName(const Decoding& decoding) {
  constexpr std::array kNames{"tf.io.decode_raw", "tf.io.parse_tensor", "tf.io.decode_image", "tf.audio.decode_wav",
                              "tf.reshape"};
  return kNames.at(static_cast<std::size_t>(decoding.step));
}

}  // namespace

std::uint64_t numberIn(const std::string& digits) {
  return std::strtoull(digits.c_str(), nullptr, 10);
}

Shape shapeIn(const std::string& text) {
  Shape shape;
  for (const absl::string_view size : absl::StrSplit(text, absl::ByAnyChar("[](), "), absl::SkipEmpty())) {
    if (std::int64_t& number = shape.emplace_back(); !absl::SimpleAtoi(size, &number) || number < 0)
      number = kUnknownSize;
  }
  return shape;
}

Explainer::Explainer(const Dataset& dataset, std::string_view pasted, const ExplainOptions& options)
    : dataset_(dataset), options_(options), text_(pasted), analysis_(options.analysis) {
  // Notebooks colour a traceback, logs escape it, and web pages wrap it and curl its quotes.
  RE2::GlobalReplace(&text_, bytePattern(R"(\x1b\[[0-9;]*m)"), "");
  RE2::GlobalReplace(&text_, bytePattern(R"(\\'|\xE2\x80[\x98\x99])"), "'");
  RE2::GlobalReplace(&text_, bytePattern(R"((?:\s|\xC2\xA0)+)"), " ");
}

std::optional<Captures> Explainer::peek(const char* pattern) const {
  const RE2 compiled = bytePattern(pattern);
  std::vector<re2::StringPiece> groups(compiled.NumberOfCapturingGroups() + 1);
  std::optional<Captures> last;
  for (std::size_t at = 0;
       compiled.Match(text_, at, text_.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()));
       at = groups[0].end() - text_.data()) {
    last.emplace();
    for (const re2::StringPiece& group : std::span(groups).subspan(1)) last->push_back(group.as_string());
  }
  return last;
}

std::optional<Captures> Explainer::match(const char* pattern, std::string_view subject) {
  auto captures = peek(pattern);
  if (captures && subject_.empty()) subject_ = subject;
  return captures;
}

const Analysis& Explainer::analysis() {
  if (!analysis_) {
    auto made = analyzeRecords(dataset_, dataset_.allRecords(), options_.readings, options_.scan);
    if (!made) status_ = fail(made);
    analysis_ = made.value_or(Analysis{std::make_shared<Profile>()});
  }
  return *analysis_;
}

FeatureSpec Explainer::specOf(const FeatureProfile& feature) {
  return inferFeature(dataset_, profile(), feature, options_.readings);
}

Findings Explainer::tryFeature(FeatureSpec feature, Fault fault) {
  const ParseSpec::Op op = feature.isList ? ParseSpec::Op::SequenceExample : ParseSpec::Op::Example;
  auto run = dryRun(dataset_, dataset_.allRecords(), {op, {std::move(feature)}}, {"The code", fault}, options_.scan);
  if (!run) status_ = fail(run);
  return run ? std::move(run->findings) : Findings();
}

void Explainer::blame(Finding finding) {
  const auto isSame = [&](const Finding& other) {
    return other.rule == finding.rule && other.feature == finding.feature && other.file == finding.file &&
           other.offset == finding.offset;
  };
  if (std::ranges::none_of(findings_, isSame)) findings_.push_back(std::move(finding));
}

void Explainer::blameMatches(Finding finding) {
  const auto records =
      findRecords(dataset_, *finding.filter, dataset_.allRecords(), {options_.scan, options_.readings});
  if (!records) status_ = fail("{}", records.error().message);
  if (!records || records->empty()) return;
  finding.records = *records;
  finding.count = records->size();
  finding.message += fmt::format(" in {} of {}.", grouped(records->size()), counted(dataset_.recordCount(), "record"));
  blame(std::move(finding));
}

bool Explainer::blameAnalyzed(Rule rule, const FeatureProfile* feature) {
  bool any = false;
  for (const Finding& finding : analysis().findings) {
    if (finding.rule != rule || (feature != nullptr && finding.feature != feature->key)) continue;
    blame(finding);
    any = true;
  }
  return any;
}

void Explainer::blameReader(const FeatureProfile& feature, const std::string& mistake, bool inBatches) {
  blameReader(feature, specOf(feature), mistake, inBatches);
}

void Explainer::blameReader(const FeatureProfile& feature, const FeatureSpec& spec, const std::string& mistake,
                            bool inBatches) {
  Finding finding{.rule = Rule::WrongReader,
                  .severity = Severity::Error,
                  .message = featureSentence(profile(), feature) + " " + mistake,
                  .effect = "The records are sound; the code reads them wrongly.",
                  .fix = "Parse it as it is stored.",
                  .code = fmt::format("{}: {}", pythonLiteral(feature.key), spec.code()),
                  .feature = feature.key};
  if (spec.decoding) {
    finding.fix = fmt::format("Read it with {}, and give it its shape.", decoderName(*spec.decoding));
    if (spec.decoding->step == Decoding::Step::Tensor)
      finding.fix = "Read it with tf.io.parse_tensor, not decode_raw, and state its shape.";
    finding.code = inBatches ? batchDecodingCode(spec) : fmt::format("# {}\n{}", finding.code, decodingCode(spec));
  }
  blame(std::move(finding));
}

Result<Explanation> Explainer::conclude() && {
  if (!status_) return fail(status_);
  if (options_.scan.stop.stop_requested()) return fail("stopped before every record was checked");
  if (!findings_.empty()) return Explanation{std::move(findings_)};
  if (subject_.empty()) {
    return Explanation{
        .conclusion =
            "This is none of the errors that recordscope knows from reading, parsing or decoding records, so the data "
            "was not checked against it. Paste the error as TensorFlow printed it, with the line that names it."};
  }
  return Explanation{.conclusion = fmt::format(
                         "This error is about {}, but nothing in these {} would cause it. Check that the code reads "
                         "these very files, and what it does after parsing.",
                         subject_, counted(dataset_.recordCount(), "record"))};
}

Result<Explanation> explainError(const Dataset& dataset, std::string_view pasted, const ExplainOptions& options) {
  if (pasted.size() > kMaxErrorLength)
    return fail("the error is longer than {}; paste its end", roughSize(kMaxErrorLength));
  Explainer explainer(dataset, pasted, options);
  explainModelErrors(explainer);
  explainFileErrors(explainer);
  explainParseErrors(explainer);
  explainDecodeErrors(explainer);
  explainShapeErrors(explainer);
  // TF1's queues hide whatever went wrong behind this.
  if (!explainer.hasFindings() &&
      explainer.match("is closed and has insufficient elements", "an input queue that ended early")) {
    for (const Finding& finding : explainer.analysis().findings) {
      if (finding.severity != Severity::Note && finding.rule != Rule::BlankImage && finding.rule != Rule::NotFinite)
        explainer.blame(finding);
    }
  }
  return std::move(explainer).conclude();
}

}  // namespace rs
