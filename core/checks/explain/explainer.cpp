#include "core/checks/explain/explainer.h"

#include <absl/strings/str_split.h>
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/checks/label_map.h"
#include "core/profile/describe.h"
#include "core/query/find.h"
#include "core/spec/write/python_writer.h"

namespace rs {
namespace {

/// Errors hold raw bytes of records, so they are matched byte by byte.
RE2 bytePattern(const char* pattern) {
  return {pattern, RE2::Latin1};
}

std::string gistOf(const std::string& text) {
  constexpr std::size_t kMaxGistLength = 2000;
  std::vector<std::string> lines = absl::StrSplit(text, '\n', absl::SkipWhitespace());
  static const RE2 kRaised(R"(^\s*(?:[\w.]*(?:Error|Exception)\b|\w+ ?\(see above))", RE2::Latin1);
  // Frames, and the lines of code below them, are indented.
  static const RE2 kFrame(R"(^\s*(?:File "|Traceback|Cell In|-+>|\d+ |\^+|\[\[))", RE2::Latin1);
  const auto raised = std::ranges::find_if(lines.rbegin(), lines.rend(),
                                           [](const std::string& line) { return RE2::PartialMatch(line, kRaised); });
  std::string gist;
  bool afterFrame = false;
  for (auto line = raised == lines.rend() ? lines.begin() : std::prev(raised.base()); line != lines.end(); ++line) {
    const bool isCode = afterFrame && line->starts_with("  ") && !RE2::PartialMatch(*line, kRaised);
    afterFrame = RE2::PartialMatch(*line, kFrame);
    if (!afterFrame && !isCode) gist += *line + ' ';
  }
  RE2::GlobalReplace(
      &gist,
      bytePattern(
          R"(\{\{[^}]*\}\}|\[Op:[^\]]*\]( name:)?|https?://\S+|0x[0-9a-f]+|/job:\S+|\w+Dataset:\d+|Iterator::\S+)"),
      " ");
  return gist.substr(0, kMaxGistLength);
}

std::string decoderName(const Decoding& decoding) {
  constexpr std::array kNames{"tf.io.decode_raw", "tf.io.parse_tensor", "tf.io.decode_image", "tf.audio.decode_wav",
                              "tf.reshape"};
  return kNames.at(static_cast<std::size_t>(decoding.step));
}

}  // namespace

std::optional<DType> dtypeOfTensorFlowName(const std::string& name) {
  if (name == "float") return DType::Float32;
  if (name == "double") return DType::Float64;
  return name == "half" ? DType::Float16 : dtypeNamed(name);
}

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

std::vector<const FeatureProfile*> textFeatures(const Profile& profile) {
  std::vector<const FeatureProfile*> features;
  for (const FeatureProfile& feature : profile.features) {
    if (feature.commonestType() == FeatureType::Binary && !holdsBinaryForms(feature)) features.push_back(&feature);
  }
  std::ranges::stable_partition(features, [](const FeatureProfile* each) { return namesLabel(each->key); });
  return features;
}

std::string featureCode(const FeatureProfile& feature) {
  return fmt::format("features[{}]", pythonLiteral(feature.key));
}

Explainer::Explainer(const Dataset& dataset, std::string_view pasted, const ExplainOptions& options)
    : dataset_(dataset), options_(options), text_(pasted), analysis_(options.analysis) {
  // Notebooks colour a traceback, logs escape it, and web pages wrap it and curl its quotes.
  RE2::GlobalReplace(&text_, bytePattern(R"(\x1b\[[0-9;]*m)"), "");
  RE2::GlobalReplace(&text_, bytePattern(R"(\\'|\xE2\x80[\x98\x99])"), "'");
  gist_ = gistOf(text_);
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

Findings Explainer::tryFeature(FeatureSpec feature, Fault fault, std::string knownOfWanted) {
  const ParseSpec::Op op = feature.isList ? ParseSpec::Op::SequenceExample : ParseSpec::Op::Example;
  auto run = dryRun(dataset_, dataset_.allRecords(), {op, {std::move(feature)}},
                    {"The code", fault, std::move(knownOfWanted)}, options_.scan);
  if (!run) status_ = fail(run);
  Findings findings = run ? std::move(run->findings) : Findings();
  // The entry that was tried only stands for the user's, so a fix must come from the data.
  for (Finding& finding : findings) {
    if (!finding.code.empty())
      finding.code =
          inferredEntryCode(dataset_, profile(), finding.keyToParse.value_or(*finding.feature), options_.readings);
  }
  return findings;
}

void Explainer::search(std::span<Search> searches) {
  if (const Status read =
          searchTogether(dataset_, searches, dataset_.allRecords(), 100'000, options_.readings, options_.scan);
      !read)
    status_ = read;
}

RecordSet Explainer::matchesOf(const Filter& filter) {
  Search one{filter};
  search({&one, 1});
  return std::move(one.records);
}

void Explainer::blame(Finding finding) {
  const auto isSame = [&](const Finding& other) {
    return other.rule == finding.rule && other.feature == finding.feature && other.file == finding.file &&
           other.offset == finding.offset;
  };
  if (std::ranges::none_of(findings_, isSame)) findings_.push_back(std::move(finding));
}

void Explainer::blameMatches(Finding finding) {
  Search one{*finding.filter};
  search({&one, 1});
  blameFound(std::move(finding), std::move(one));
}

void Explainer::blameFound(Finding finding, Search search) {
  if (search.records.empty() || !search.count) return;
  finding.filter = std::move(search.filter);
  finding.records = std::move(search.records);
  finding.places = std::move(search.places);
  finding.count = search.count;
  finding.message += fmt::format(" in {} of {}.", grouped(*search.count), counted(dataset_.recordCount(), "record"));
  finding.tellFirstPlace();
  blame(std::move(finding));
}

void Explainer::blameRecords(Finding finding, const FaultFinder& faultIn) {
  FlaggedRecords all;
  const auto work = [&](Piece& piece) -> Delivery {
    FlaggedRecords own;
    Example example;
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr || example.parse(record.payload) == PayloadKind::Other) return;
      ValuePlace place;
      const auto detail = faultIn(example, place);
      if (!detail) return;
      if (own.records.empty()) own.detail = *detail;
      own.records.add(record.number);
      own.places.add(record.number, place);
    });
    return [&all, own = std::move(own)] {
      if (all.records.empty()) all.detail = own.detail;
      all.records.add(own.records);
      all.places.merge(own.places);
    };
  };
  if (const Status read = scan(dataset_, dataset_.allRecords(), work, options_.scan); !read) status_ = read;
  if (all.records.empty()) return;
  all.tally.count = all.records.size();
  finding.message += fmt::format(" in {} of {}. {}", grouped(all.records.size()),
                                 counted(dataset_.recordCount(), "record"), firstFlaggedText(all));
  blame(about(std::string(*finding.feature), all, finding));
}

void Explainer::blameStrings(Finding finding, const std::function<bool(Bytes)>& isSound) {
  const auto faultIn = [&, key = *finding.feature](const Example& example, ValuePlace& place) {
    std::optional<std::string> detail;
    const Feature* const single = example.find(key);
    const FeatureList* const list = example.findList(key);
    for (const Feature& feature : single != nullptr ? std::span(single, 1)
                                  : list != nullptr ? list->steps
                                                    : std::span<const Feature>()) {
      feature.forEachString([&](Bytes value) {
        if (detail || isSound(value)) return;
        detail = value.empty() ? "it is empty" : "it is " + quoteName(printable(value, 60));
        place = placeOf(example, feature, value);
      });
    }
    return detail;
  };
  blameRecords(std::move(finding), faultIn);
}

/// Says that the records are sound only if the checks have found them so.
std::string Explainer::readerEffect(const FeatureProfile* feature) {
  if (feature == nullptr) return "The call fails whatever the records hold.";
  const auto isFault = [&](const Finding& each) {
    return each.severity != Severity::Note && each.feature == feature->key;
  };
  const auto fault = std::ranges::find_if(analysis().findings, isFault);
  if (fault == analysis().findings.end()) return "The checks find no fault in this feature; the code reads it wrongly.";
  return fmt::format("The code reads it wrongly. Some of its records also have a fault of their own, {}.",
                     quoteName(ruleName(fault->rule)));
}

void Explainer::blameCode(const FeatureProfile* feature, const std::string& mistake, std::string fix,
                          std::string code) {
  blame({.rule = Rule::WrongReader,
         .severity = Severity::Error,
         .message = feature != nullptr ? featureSentence(profile(), *feature) + " " + mistake : mistake,
         .effect = readerEffect(feature),
         .fix = std::move(fix),
         .code = std::move(code),
         .feature = feature != nullptr ? std::optional(feature->key) : std::nullopt});
}

void Explainer::markInferredAfter(std::size_t count) {
  for (Finding& finding : std::span(findings_).subspan(count))
    finding.message += " This is an inference from what the error quotes.";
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
                  .effect = readerEffect(&feature),
                  .fix = "Parse it as it is stored.",
                  .code = inferredEntryCode(dataset_, profile(), feature.key, options_.readings),
                  .feature = feature.key};
  if (spec.decoding) {
    finding.fix = fmt::format("Read it with {}, and give it its shape.", decoderName(*spec.decoding));
    if (spec.decoding->step == Decoding::Step::Tensor)
      finding.fix = "Read it with tf.io.parse_tensor, not decode_raw, and state its shape.";
    finding.code = inBatches ? batchDecodingCode(spec)
                             : (finding.code.empty() ? "" : "# " + finding.code + "\n") + decodingCode(spec);
  }
  blame(std::move(finding));
}

Result<Explanation> Explainer::conclude() && {
  if (!status_) return fail(status_);
  if (options_.scan.stop.stop_requested()) return fail("stopped before every record was checked");
  if (!findings_.empty()) return Explanation{std::move(findings_)};
  if (!conclusion_.empty()) return Explanation{.conclusion = conclusion_};
  if (subject_.empty()) {
    return Explanation{.conclusion =
                           "This is none of the errors that recordscope knows, and no value, shape or key that it "
                           "quotes stands out in the records. That does not "
                           "rule the data out. To be sure, run your own parsing function over them: `check --run`, or "
                           "Check > Run my code."};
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
  explainValueErrors(explainer);
  explainUsageErrors(explainer);
  explainShapeErrors(explainer);
  // TF1's queues hide whatever went wrong behind this.
  if (!explainer.hasFindings() &&
      explainer.match("is closed and has insufficient elements", "an input queue that ended early")) {
    for (const Finding& finding : explainer.analysis().findings) {
      if (finding.severity != Severity::Note && finding.rule != Rule::BlankImage && finding.rule != Rule::NotFinite)
        explainer.blame(finding);
    }
  }
  if (!explainer.hasFindings()) explainQuotedValues(explainer);
  return std::move(explainer).conclude();
}

}  // namespace rs
