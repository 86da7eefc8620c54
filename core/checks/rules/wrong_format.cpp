#include <absl/strings/ascii.h>

#include "core/checks/record_rule.h"

namespace rs {
namespace {

/// Takes "jpg", "JPEG", ".png" and "image/png". Nothing for a word that names no picture format.
std::optional<Kind> declaredKind(Bytes declared) {
  if (declared.size() > 15) return std::nullopt;
  const Kind kind = kindNamed(absl::AsciiStrToLower(std::string(declared.substr(declared.find_last_of("./") + 1))));
  return isEncodedPicture(kind) ? std::optional(kind) : std::nullopt;
}

class WrongFormat final : public ValueRule {
  static constexpr std::string_view kOtherFormat = "other format";
  /// These two have another key as their detail: the feature that agrees, and the one that declares.
  static constexpr std::string_view kDeclaredFormat = "declared format";
  static constexpr std::string_view kDeclaredBy = "declared by";

  void inspectValue(const ScannedRecord& scanned, const ClassifiedValue& value, FlagCounter& flags) const override {
    const SiblingKeys& siblings = value.traits->siblings;
    if (siblings.format.empty() || value.value.empty()) return;
    const Feature* format = scanned.example->find(siblings.format);
    const auto declared = format != nullptr ? declaredKind(format->stringAt(0)) : std::nullopt;
    const Kind kind = value.info->form.encoding.kind;
    if (!declared) return;
    if (*declared == kind)
      return flags.raise(kDeclaredFormat, siblings.format, scanned.id, [&] { return std::string(value.feature->key); });
    flags.raise(kDeclaredBy, value.feature->key, scanned.id, [&] { return siblings.format; });
    flags.raise(kOtherFormat, scanned, value, [&] {
      return fmt::format("it is {}, and {} says {}", value.info->form.phrase(), quoteName(siblings.format),
                         quoteName(format->stringAt(0)));
    });
  }

  /// `image/format` is offered to every feature under `image/`, and is about the one that agrees with it.
  static bool isAboutAnother(const Evidence& evidence, const FeatureProfile& feature, const FlaggedRecords& odd) {
    if (feature.key.find("mask") != std::string::npos || isObjectList(feature.key)) return true;
    if (odd.tally.count * 2 < feature.present) return false;
    const FlaggedRecords& agreeing =
        evidence.flags.of(kDeclaredFormat, evidence.flags.of(kDeclaredBy, feature.key).detail);
    return (agreeing.tally.count > 0 && agreeing.detail != feature.key) ||
           std::ranges::any_of(evidence.flags.of(kOtherFormat), [&](const auto& each) {
             return evidence.profile.find(each.first)->sizes.sum > feature.sizes.sum;
           });
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const FeatureProfile& feature : evidence.profile.features) {
      const FlaggedRecords& odd = evidence.flags.of(kOtherFormat, feature.key);
      const auto* usual = feature.encodings.commonest();
      if (odd.tally.count > 0 && !isAboutAnother(evidence, feature, odd)) {
        findings.push_back(
            about(feature.key, odd,
                  {.rule = Rule::WrongFormat,
                   .severity = Severity::Warning,
                   .message = fmt::format("{} is not in its declared format in {}. {}", quoteName(feature.key),
                                          evidence.share(odd.tally), firstFlaggedText(odd)),
                   .effect = "decode_jpeg and decode_png go by the content, so a PNG may keep its alpha channel; other "
                             "tools trust the declared format.",
                   .fix = "Take the format from the picture's content, not from its file's name, or encode every "
                          "picture anew."}));
      } else if (usual != nullptr && isEncodedPicture(usual->first.kind) && !isTensorFlowPicture(usual->first.kind)) {
        const std::string_view title = kindTitle(usual->first.kind);
        findings.push_back({.rule = Rule::WrongFormat,
                            .message = fmt::format("{} holds {} pictures.", quoteName(feature.key), title),
                            .effect = fmt::format("TensorFlow 2.19's decode_image does not read {}.", title),
                            .fix = "Use a decoder that does, or store them as JPEG or PNG.",
                            .feature = feature.key});
      }
    }
  }
};

}  // namespace

RecordRulePtr makeWrongFormat(const RuleContext& /*context*/) {
  return std::make_shared<WrongFormat>();
}

}  // namespace rs
