#include "core/checks/record_rule.h"
#include "core/media/codecs/field_tree.h"

namespace rs {
namespace {

class Unparsable final : public RecordRule {
  static constexpr std::string_view kNoExample = "no example";
  static constexpr std::string_view kNoMessage = "no message";
  static constexpr std::string_view kSequence = "sequence";

  [[nodiscard]] bool needsExamples() const override { return false; }
  [[nodiscard]] bool watchesAll() const override { return true; }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    const PayloadKind kind = scanned.kind;

    if (kind == PayloadKind::SequenceExample) flags.raise(kSequence, "", scanned.id);
    if (kind != PayloadKind::Other) return;
    const bool message = parsesAsMessage(scanned.payload);
    const auto detail = [&] {
      const std::string size = counted(scanned.payload.size(), "byte");
      if (isText(scanned.payload))
        return fmt::format("{} of text, {}", size, quoteName(printable(scanned.payload, 40)));
      return fmt::format("{} of {}", size,
                         message ? "some other protobuf message, or a malformed Example" : "no protobuf");
    };
    flags.raise(kNoExample, "", scanned.id, detail);
    if (!message) flags.raise(kNoMessage, "", scanned.id, detail);
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    const std::uint64_t sound = evidence.profile.records - evidence.profile.damaged;
    const auto add = [&](const FlaggedRecords& odd, Severity severity, std::string message, std::string effect) {
      findings.push_back({.rule = Rule::Unparsable,
                          .severity = severity,
                          .message = std::move(message),
                          .effect = std::move(effect),
                          .error = severity == Severity::Error ? TensorFlowError::NotAnExample : TensorFlowError::None,
                          .fix = "Keep each kind of record in files of its own, or export the dataset without these.",
                          .count = odd.tally.count,
                          .records = odd.records});
    };
    const bool examples = evidence.profile.holdsExamples();
    TranslatorPtr translator = evidence.dataset.fileList().knownTranslator();
    if (translator && translator->traits().extendsExamples) translator = nullptr;
    if (translator && !translator->traits().isSavedDataset && examples) {
      findings.push_back({.rule = Rule::Unparsable,
                          .message = fmt::format("These records are not Examples. They were checked as {}.",
                                                 translator->traits().title),
                          .error = TensorFlowError::NotAnExample,
                          .fix = "Parse them with the message that they were written with, not with parse_example."});
    }
    const FlaggedRecords& odd = evidence.flags.of(examples ? kNoExample : kNoMessage, "");
    const FlaggedRecords& sequences = evidence.flags.of(kSequence, "");
    if (odd.tally.count > 0 && (examples || isRare(odd.tally.count, sound))) {
      add(odd, Severity::Error,
          fmt::format("{} cannot be parsed as {}, as the others can. {}", evidence.share(odd.tally, sound),
                      translator ? translator->traits().title
                      : examples ? "an Example"
                                 : "a protobuf message",
                      firstFlaggedText(odd)),
          examples ? "Parsing fails on each, most often with \"Could not parse example input\"."
                   : "Parsing fails on each.");
    } else if (!examples && translator) {
      add(odd, Severity::Error,
          fmt::format("{} cannot be parsed as {}. {}", evidence.share(odd.tally, sound), translator->traits().title,
                      firstFlaggedText(odd)),
          "Parsing fails on each.");
    } else if (!examples) {
      findings.push_back(
          {.rule = Rule::Unparsable,
           .message = "These records are not Examples, so only their checksums and repeats were checked.",
           .error = TensorFlowError::NotAnExample,
           .fix = "Parse them with the message that they were written with, not with parse_example."});
    } else if (!translator && sequences.tally.count * 2 < sound && evidence.standsOut(sequences.tally, sound)) {
      add(sequences, Severity::Warning,
          fmt::format("There is a SequenceExample in {}; the others are Examples.",
                      evidence.share(sequences.tally, sound)),
          "parse_example reads only the context, and takes the feature lists for absent.");
    }
  }
};

}  // namespace

RecordRulePtr makeUnparsable(const RuleContext& /*context*/) {
  return std::make_shared<Unparsable>();
}

}  // namespace rs
