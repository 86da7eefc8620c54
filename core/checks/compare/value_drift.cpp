#include "core/checks/compare/value_drift.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/checks/compare/overlay.h"
#include "core/checks/label_map.h"
#include "core/media/infer/key_words.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

/// A smaller difference in shares is not worth telling of, however sure.
constexpr double kMinShift = 0.1;
constexpr double kWarnedDistance = 0.3;
constexpr double kWarnedNewShare = 0.02;

struct Shift {
  double size = 0;
  bool beyondChance = false;
  Severity severity = Severity::Note;
  /// The rest of a sentence that starts with the key.
  std::string words;
  std::string_view cause = "a change of units, of source or of preprocessing";
  bool isNewValue = false;

  [[nodiscard]] bool isFinding() const { return beyondChance && (size > kMinShift || severity != Severity::Note); }
};

/// The independent values of each side. Those of one record go together, so records are what is counted.
struct SampleSizes {
  double first = 1;
  double second = 1;
  double falseAlarm = 0;

  /// For the widest gap between two cumulative distributions, by the Dvoretzky-Kiefer-Wolfowitz bound.
  [[nodiscard]] bool rulesOutDistance(double distance) const {
    constexpr double kRounding = 0.02;
    return distance > kRounding + std::sqrt(-std::log(falseAlarm / 2) / 2 * (1 / first + 1 / second));
  }

  /// For one of `tested` pairs of shares, by the likelihood ratio against one share for both.
  [[nodiscard]] bool rulesOutShares(double one, double other, std::size_t tested) const {
    const double pooled = (one * first + other * second) / (first + second);
    const auto divergence = [pooled](double share) {
      const auto term = [](double own, double usual) { return own > 0 ? own * std::log(own / usual) : 0; };
      return term(share, pooled) + term(1 - share, 1 - pooled);
    };
    return first * divergence(one) + second * divergence(other) > std::log(static_cast<double>(tested) / falseAlarm);
  }
};

/// Sampled figures have only a sample's precision.
double recordsBehind(const FeatureProfile& feature) {
  return static_cast<double>(
      std::clamp<std::uint64_t>(feature.present - feature.withNoValues(), 1, feature.values.exact ? UINT64_MAX : 2000));
}

/// An id of the record itself, which two honest datasets never share.
bool isNumbering(const FeatureProfile& feature) {
  return namesIdentifier(feature) &&
         (feature.values.collision < 0.01 || feature.values.distinct * 2 > feature.values.count);
}

bool hasFewValues(const FeatureProfile& feature) {
  constexpr std::uint64_t kMaxCategoryLength = 40;
  const ValueSummary& values = feature.values;
  const auto rare = static_cast<std::uint64_t>(std::ranges::count(values.top, 1U, &CountedValue::count));
  return values.exact && values.count > 0 && values.top.size() == values.distinct && rare * 20 <= values.count &&
         feature.sizes.sum <= kMaxCategoryLength * feature.sizes.total() && !holdsBinaryForms(feature);
}

/// Ids, names and free text have new values in every split.
bool isCategory(const FeatureProfile& feature) {
  return !namesIdentifier(feature) && hasFewValues(feature);
}

bool lacksValue(const FeatureProfile& feature, const CountedValue& other) {
  return std::ranges::count(feature.values.top, other.value, &CountedValue::value) == 0;
}

/// A handful of names that both sides mostly share, as of countries, is a category too.
bool sharesFewNames(const FeatureProfile& first, const FeatureProfile& second) {
  constexpr std::uint64_t kHandful = 20;
  if (first.values.distinct > kHandful || !hasAnyWord(wordsOf(first.key), {"name"}) || !hasFewValues(first))
    return false;
  std::uint64_t known = 0;
  for (const CountedValue& each : second.values.top) known += lacksValue(first, each) ? 0 : each.count;
  return known * 2 > second.values.count;
}

/// The commonest value of the second that the first lacks.
Shift newValueShift(const FeatureProfile& first, const FeatureProfile& second, const SampleSizes& sizes) {
  if (!isCategory(first) && !sharesFewNames(first, second)) return {};
  const auto isNew = [&](const CountedValue& each) { return lacksValue(first, each); };
  const auto found = std::ranges::find_if(second.values.top, isNew);
  if (found == second.values.top.end()) return {};
  const double share = shareOf(found->count, second.values.count);
  if (share < kWarnedNewShare) return {};
  // A random split puts all of a value's records on the second side this seldom.
  const double allInSecond = std::pow(sizes.second / (sizes.first + sizes.second), share * sizes.second);
  const double noneInFirst = std::pow(1 - share * sizes.second / (sizes.first + sizes.second), sizes.first);
  constexpr double kFalseAlarm = 1e-4;
  return {share,
          std::min(allInSecond, noneInFirst) < kFalseAlarm,
          Severity::Warning,
          fmt::format("has the new value {} in {} of the second dataset's values, and never in the first",
                      quoteName(found->value.text()),
                      Share{share, second.values.exact ? Share::Basis::Counted : Share::Basis::Estimated}.text()),
          "a new category, or another spelling of an old one",
          true};
}

Shift widestOf(const std::vector<Overlay::Bar>& bars, const SampleSizes& sizes) {
  Shift widest;
  for (const auto& [text, both] : bars) {
    const double size = std::abs(both[0].value - both[1].value);
    if (size <= widest.size) continue;
    widest = {size, sizes.rulesOutShares(both[0].value, both[1].value, bars.size()), Severity::Note,
              fmt::format("is {} in {} of its values in the first dataset, and in {} in the second", text,
                          both[0].text(), both[1].text())};
  }
  return widest;
}

/// The Kolmogorov-Smirnov distance.
Shift numberShift(const FeatureProfile& first, const FeatureProfile& second, const SampleSizes& sizes) {
  if (first.values.percentiles.empty() || second.values.percentiles.empty()) return {};
  double distance = 0;
  for (const FeatureProfile* side : {&first, &second}) {
    for (const FeatureValue& bound : side->values.percentiles)
      distance = std::max(distance,
                          std::abs(shareUpTo(first.values, bound.number()) - shareUpTo(second.values, bound.number())));
  }
  const auto boundText = [](const FeatureValue& bound) {
    return bound.number() == std::floor(bound.number()) ? bound.text() : roughNumber(bound.number());
  };
  // Of amounts, a ratio hints at the units.
  const double ratio = second.numbers.mean / first.numbers.mean;
  const bool scaled =
      first.numbers.least.number() > 0 && second.numbers.least.number() > 0 && (ratio > 1.5 || ratio < 0.67);
  const auto spread = [&](const NumberSummary& numbers) {
    return fmt::format("{} … {} with the mean {}", boundText(numbers.least), boundText(numbers.most),
                       roughNumber(numbers.mean));
  };
  return {distance, sizes.rulesOutDistance(distance), distance > kWarnedDistance ? Severity::Warning : Severity::Note,
          fmt::format("is {} in the first dataset, and {} in the second{}", spread(first.numbers),
                      spread(second.numbers), scaled ? fmt::format(": about {:.3g} times as much", ratio) : "")};
}

Shift lengthShift(const SizeCounts& first, const SizeCounts& second, const SampleSizes& sizes) {
  std::map<std::uint64_t, double> surplus;
  for (const auto& [classCounts, sign] : {std::pair(&first, 1), std::pair(&second, -1)}) {
    const std::uint64_t total = classCounts->total();
    for (const auto& [length, tally] : classCounts->classes)
      surplus[first.classOf(second.classOf(length))] += sign * shareOf(tally.count, total);
  }
  double distance = 0;
  for (double upTo = 0; const auto& [length, more] : surplus) distance = std::max(distance, std::abs(upTo += more));
  return {
      distance, sizes.rulesOutDistance(distance), Severity::Note,
      fmt::format("has a mean length of {} in the first dataset, and of {} in the second",
                  roughNumber(shareOf(first.sum, first.total())), roughNumber(shareOf(second.sum, second.total())))};
}

Shift presenceShift(const std::array<double, 2>& shares, const SampleSizes& sizes) {
  return {std::abs(shares[0] - shares[1]), sizes.rulesOutShares(shares[0], shares[1], 1), Severity::Note,
          fmt::format("is in {} of the first dataset's records, and in {} of the second's", percentText(shares[0]),
                      percentText(shares[1])),
          "a source or a step that leaves it out"};
}

/// Adds those that apply.
ValueDrift::Uncompared addValueShifts(std::vector<Shift>& shifts, const FeatureProfile& first,
                                      const FeatureProfile& second, const SampleSizes& sizes) {
  if (isNumbering(first)) return ValueDrift::Uncompared::Id;
  if (first.commonestType() != FeatureType::Binary) {
    shifts.push_back(numberShift(first, second, sizes));
    if (namesIdentifier(first)) shifts.back().severity = Severity::Note;
    // Shares say more of a few classes than a mean does, and need fewer records to rule out chance.
    if (isCategory(first) && isCategory(second)) {
      Shift byClass = widestOf(topBars(first.values, second.values), sizes);
      if (shifts.back().size <= byClass.size + 0.02) byClass.severity = shifts.back().severity;
      shifts.insert(shifts.begin(), byClass);
    }
  } else if (!holdsBinaryForms(first) && !holdsBinaryForms(second)) {
    shifts.push_back(widestOf(topBars(first.values, second.values), sizes));
  } else {
    if (holdsBinaryForms(first) && first.forms.others.count + second.forms.others.count == 0 &&
        !first.forms.commonest()->first.guessed)
      shifts.push_back(widestOf(formBars(first, second), sizes));
    return ValueDrift::Uncompared::Contents;
  }
  shifts.push_back(newValueShift(first, second, sizes));
  return ValueDrift::Uncompared::Nothing;
}

}  // namespace

bool namesIdentifier(const FeatureProfile& feature) {
  const auto isFraction = [](const CountedValue& each) {
    return each.value.number() > std::floor(each.value.number());
  };
  if (feature.commonestType() == FeatureType::Float && std::ranges::any_of(feature.values.top, isFraction))
    return false;
  return !namesLabel(feature.key) &&
         hasAnyWord(wordsOf(feature.key), {"id", "ids", "uid", "uuid", "index", "idx", "key", "name", "filename",
                                           "file", "path", "url", "hash"});
}

double falseAlarmChance(const Profile& first) {
  constexpr double kOfComparison = 1e-4;
  return kOfComparison / static_cast<double>(4 * (first.features.size() + 1));
}

ValueDrift valueDrift(const Profile& first, const FeatureProfile& before, const Profile& second,
                      const FeatureProfile& after) {
  const double falseAlarm = falseAlarmChance(first);
  const SampleSizes sizes{recordsBehind(before), recordsBehind(after), falseAlarm};
  std::vector<Shift> shifts;
  const ValueDrift::Uncompared uncompared = addValueShifts(shifts, before, after, sizes);
  shifts.push_back(lengthShift(before.recordLengths(), after.recordLengths(),
                               {static_cast<double>(before.present), static_cast<double>(after.present), falseAlarm}));
  shifts.push_back(
      presenceShift({shareOf(before.present, first.examples), shareOf(after.present, second.examples)},
                    {static_cast<double>(first.examples), static_cast<double>(second.examples), falseAlarm}));
  // Percentiles round a distance, so a near tie goes to the earlier, which is counted.
  const Shift& worst = *std::ranges::max_element(shifts, {}, [&](const Shift& each) {
    return std::tuple(each.isFinding(), each.isFinding() ? each.severity : Severity::Note,
                      each.isFinding() && each.isNewValue, each.size + (&each == shifts.data() ? 0.02 : 0));
  });
  const std::string key = quoteName(before.key);
  if (worst.isFinding()) {
    return {Finding{.rule = Rule::ValueDrift,
                    .severity = worst.severity,
                    .message = fmt::format("{} {}.", key, worst.words),
                    .effect = "Nothing fails, but a model that learns from one meets other values in the other.",
                    .fix = fmt::format("Unless the two are meant to differ, look for {}.", worst.cause),
                    .feature = before.key},
            "", uncompared};
  }
  std::string remark =
      fmt::format("{} differs by at most {:.0f} points in what was compared.", key, std::ceil(worst.size * 100));
  if (worst.size < 0.005) remark = key + " is alike on both sides in what was compared.";
  if (worst.size > kMinShift)
    remark = fmt::format("{} {}. With {} against {}, chance could explain that.", key, worst.words,
                         counted(before.present, "record"), grouped(after.present));
  if (uncompared == ValueDrift::Uncompared::Id)
    remark = fmt::format("{} is taken for an id, so only its presence and length were compared.{}", key,
                         worst.size < 0.005 ? "" : " " + remark);
  if (uncompared == ValueDrift::Uncompared::Contents) remark += " The numbers inside its bytes were not compared.";
  return {std::nullopt, remark, uncompared};
}

}  // namespace rs
