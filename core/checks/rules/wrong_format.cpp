#include <absl/strings/ascii.h>

#include "core/base/text.h"
#include "core/checks/rules/rules.h"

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
  static constexpr std::string_view kDeclaredFormat = "declared format";

  void inspectValue(const ScannedRecord& scanned, const ClassifiedValue& value, Flags& flags) const override {
    const SiblingKeys& siblings = value.traits->siblings;
    if (siblings.format.empty() || value.value.empty()) return;
    const Feature* format = scanned.example->find(siblings.format);
    const auto declared = format != nullptr ? declaredKind(format->stringAt(0)) : std::nullopt;
    const Kind kind = value.info->form.encoding.kind;
    if (!declared) return;
    flags.raise(*declared == kind ? kDeclaredFormat : kOtherFormat,
                *declared == kind ? siblings.format : value.feature->key, scanned.record.number, [&] {
                  return *declared == kind ? std::string(value.feature->key)
                                           : fmt::format("it is {}, and {} says {}", value.info->form.phrase(),
                                                         quoteName(siblings.format), quoteName(format->stringAt(0)));
                });
  }

  /// `image/format` is offered to every feature under `image/`, and is about the one that agrees with it.
  static bool isAboutAnother(const Evidence& evidence, const FeatureProfile& feature, const FlaggedRecords& odd) {
    if (feature.key.find("mask") != std::string::npos || isObjectList(feature.key)) return true;
    if (odd.tally.count * 2 < feature.present) return false;
    const auto agreesElsewhere = [&](const auto& each) {
      return each.second.detail != feature.key && odd.detail.find(quoteName(each.first)) != std::string::npos;
    };
    return std::ranges::any_of(evidence.flags.of(kDeclaredFormat), agreesElsewhere) ||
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
                  {.rule = "wrong-format",
                   .severity = Severity::Warning,
                   .message = fmt::format("{} is not in its declared format in {}. {}", quoteName(feature.key),
                                          evidence.share(odd.tally), firstFlaggedText(odd)),
                   .effect = "decode_jpeg and decode_png go by the content, so a PNG may keep its alpha channel; other "
                             "tools trust the declared format.",
                   .fix = "Take the format from the picture's content, not from its file's name, or encode every "
                          "picture anew."}));
      } else if (usual != nullptr && isEncodedPicture(usual->first.kind) && !isTensorFlowPicture(usual->first.kind)) {
        const std::string_view title = kindTitle(usual->first.kind);
        findings.push_back({.rule = "wrong-format",
                            .message = fmt::format("{} holds {} pictures.", quoteName(feature.key), title),
                            .effect = fmt::format("TensorFlow 2.19's decode_image does not read {}.", title),
                            .fix = "Use a decoder that does, or store them as JPEG or PNG.",
                            .feature = feature.key});
      }
    }
  }
};

}  // namespace

RulePtr wrongFormatRule() {
  return std::make_shared<WrongFormat>();
}

}  // namespace rs
