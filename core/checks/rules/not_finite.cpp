#include "core/checks/record_rule.h"
#include "core/media/codecs/decode.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

template <class Bits>
bool anyHasAllOf(Bytes elements, Bits exponent) {
  unsigned found = 0;
  for (std::size_t at = 0; at + sizeof(Bits) <= elements.size(); at += sizeof(Bits))
    found |= (load<Bits>(elements.data() + at) & exponent) == exponent ? 1 : 0;
  return found != 0;
}

bool holdsNotFinite(Bytes elements, DType dtype) {
  switch (dtype) {
    case DType::Complex64:
    case DType::Float32: return anyHasAllOf<std::uint32_t>(elements, 0x7F800000);
    case DType::Complex128:
    case DType::Float64: return anyHasAllOf<std::uint64_t>(elements, 0x7FF0000000000000);
    case DType::Float16: return anyHasAllOf<std::uint16_t>(elements, 0x7C00);
    case DType::BFloat16: return anyHasAllOf<std::uint16_t>(elements, 0x7F80);
    default: return false;
  }
}

/// Whether some feature has NaN beside numbers in nearly every record. NaN alone is a computation that failed.
bool marksAbsence(const Profile& profile) {
  return std::ranges::any_of(profile.features, [](const FeatureProfile& each) {
    return each.notFinite * 10 >= each.present * 9 && each.numbers.finite > 0;
  });
}

class NotFinite final : public ValueRule {
  static constexpr std::string_view kInBytes = "not finite";

  void inspectValue(const ScannedRecord& scanned, const ClassifiedValue& value, FlagCounter& flags) const override {
    const ValueInfo& info = *value.info;
    const std::optional<DType> dtype = info.form.encoding.dtype;
    if (!dtype || !(isFloating(*dtype) || dtype == DType::Complex64 || dtype == DType::Complex128)) return;
    bool found = false;
    if (info.contentOffset) {
      found = holdsNotFinite(value.value.substr(*info.contentOffset), *dtype);
    } else if (info.reading.kind != Kind::List && info.reading.soundness == Soundness::Sound) {
      // Its numbers are listed, compressed or in another byte order.
      const auto decoded = decode(onlyString(*value.feature, value.value), 0, info.reading);
      found = decoded && holdsNotFinite(decoded->array.data, *dtype);
    }
    if (found) flags.raise(kInBytes, scanned, value);
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    const auto finding = [](std::string message) {
      return Finding{.rule = Rule::NotFinite,
                     .severity = Severity::Warning,
                     .message = std::move(message),
                     .effect = "It parses with no complaint, and makes any loss that it reaches NaN.",
                     .fix =
                         "Mend the step that computed it, or replace such values after parsing. If NaN stands for "
                         "\"missing\" on purpose, silence this.",
                     .code = "x = tf.where(tf.math.is_finite(x), x, tf.zeros_like(x))"};
    };
    for (const FeatureProfile& feature : evidence.profile.features) {
      const FlaggedRecords& inBytes = evidence.flags.of(kInBytes, feature.key);
      if (feature.notFinite > 0) {
        std::vector<std::string> kinds;
        if (feature.numbers.nans > 0) kinds.push_back(counted(feature.numbers.nans, "NaN"));
        if (feature.numbers.infinities > 0)
          kinds.push_back(counted(feature.numbers.infinities, "infinity", "infinities"));
        const Tally some{feature.notFinite};
        Finding& added = findings.emplace_back(finding(
            fmt::format("{} has {} in {}.", quoteName(feature.key), listText(kinds),
                        feature.isList ? evidence.share(some, feature.steps.sum, "step") : evidence.share(some))));
        added.feature = feature.key;

        if (!feature.isList && feature.numbers.infinities == 0 && feature.notFinite * 2 > feature.present &&
            marksAbsence(evidence.profile)) {
          added.severity = Severity::Note;
          added.message += " That is so common that it most likely stands for \"no number\".";
        }
        if (!feature.isList) added.count = feature.notFinite;
        added.filter = FilterSubject(Measure::NotFinite, feature.key).holds();
      } else if (inBytes.tally.count > 0) {
        const ValueForm& usual = feature.forms.commonest()->first;
        // Many NaNs under a guessed dtype speak against the guess, not against the data.
        if (usual.guessed && !isRare(inBytes.tally.count, feature.present)) {
          findings.push_back(about(
              feature.key, inBytes,
              {.rule = Rule::NotJudged,
               .message = fmt::format(
                   "{} is {}, and would then have NaN or infinity in {}. So many may mean that the guess is wrong.",
                   quoteName(feature.key), usual.phrase(), evidence.share(inBytes.tally)),
               .fix = "If that is its dtype, mend the step that computed it. In the window, Decode as… states the "
                      "dtype."}));
          continue;
        }
        findings.push_back(about(feature.key, inBytes,
                                 finding(fmt::format("{}, {}, has NaN or infinity in {}.", quoteName(feature.key),
                                                     usual.phrase(), evidence.share(inBytes.tally)))));
      }
    }
  }
};

}  // namespace

RecordRulePtr makeNotFinite(const RuleContext& /*context*/) {
  return std::make_shared<NotFinite>();
}

}  // namespace rs
