#include "core/compare/drift.h"

#include <cmath>

#include "core/base/text.h"
#include "core/diagnose/survey.h"
#include "core/media/key_words.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

/// How often two honest samples of the same data may raise anything.
constexpr double kFalseAlarms = 1e-4;
/// A smaller difference in shares is not worth telling of, however sure.
constexpr double kLeastShift = 0.1;
/// Fewer records than this agree by chance.
constexpr std::uint64_t kFewestTelling = 20;

bool isNeverFilled(const FeatureProfile& feature) {
  return feature.ofEmptiness(Emptiness::NotEmpty).count == 0 && feature.present >= kFewestTelling;
}

bool isMostlyFilled(const FeatureProfile& feature) {
  return feature.ofEmptiness(Emptiness::NotEmpty).count * 2 > feature.fillings.total();
}

double shareOf(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// The share of a feature's numbers that are at most `bound`, to a hundredth.
double shareUpTo(const ValueSummary& values, double bound) {
  const auto end = std::ranges::upper_bound(values.percentiles, bound, {}, &FeatureValue::number);
  return std::clamp((static_cast<double>(end - values.percentiles.begin()) - 0.5) / 100, 0.0, 1.0);
}

template <class Class>
using Shares = std::map<Class, std::array<double, 2>>;

template <class Class, class Name>
auto sharesOf(const Census<Class>& first, const Census<Class>& second, Name name) {
  Shares<decltype(name(Class()))> shares;
  for (std::size_t side = 0; const Census<Class>* census : {&first, &second}) {
    const std::uint64_t total = census->total();
    for (const auto& [which, tally] : census->classes) shares[name(which)][side] += shareOf(tally.count, total);
    ++side;
  }
  return shares;
}

using OverlayBars = std::vector<Overlay::Bar>;

OverlayBars formBars(const FeatureProfile& first, const FeatureProfile& second) {
  // Photos of any size share hardly a shape, so those would differ by chance alone.
  constexpr std::size_t kMostShapes = 8;
  const bool varied = std::max(first.forms.classes.size(), second.forms.classes.size()) > kMostShapes;
  const auto shares = sharesOf(first.forms, second.forms, [varied](ValueForm form) {
    form.guessed = false;
    for (std::size_t axis = 0; varied && axis < form.shape.size(); ++axis) {
      if (!isEncodedPicture(form.encoding.kind) || axis + 1 < form.shape.size()) form.shape[axis] = kUnknownSize;
    }
    return form.phrase();
  });
  OverlayBars bars;
  for (const auto& [phrase, both] : shares) bars.push_back({phrase, {{{both[0]}, {both[1]}}}});
  return bars;
}

/// `seen` is the value's share on the other side.
Share shareIn(const ValueSummary& values, const FeatureValue& value, double seen) {
  const auto found = std::ranges::find(values.top, value, &CountedValue::value);
  const Share::Basis basis = values.exact ? Share::Basis::Counted : Share::Basis::Estimated;
  if (found != values.top.end()) return {shareOf(found->count, values.count), basis};
  if (values.top.size() == values.distinct || values.top.empty()) return {0, basis};
  // It is no commoner than the last that is listed, and so may be just as common as on the other side.
  const double most = shareOf(values.top.back().count, values.count);
  return most < seen ? Share{most, Share::Basis::AtMost} : Share{seen, Share::Basis::Assumed};
}

/// Of long strings that agree in size and in all that is kept of them, the commonest on each side stands for the rest.
OverlayBars topBars(const ValueSummary& first, const ValueSummary& second) {
  std::map<FeatureValue, double> seen;
  for (const ValueSummary* values : {&first, &second}) {
    for (const CountedValue& each : values->top) seen.emplace(each.value, shareOf(each.count, values->count));
  }
  OverlayBars bars;
  for (const auto& [value, share] : seen)
    bars.push_back({value.text(), {shareIn(first, value, share), shareIn(second, value, share)}});
  return bars;
}

struct Shift {
  double size = 0;
  /// The rest of a sentence that starts with the key.
  std::string words;
};

Shift widestOf(const OverlayBars& bars) {
  Shift widest;
  for (const auto& [text, both] : bars) {
    if (const double size = std::abs(both[0].value - both[1].value); size > widest.size)
      widest = {size, fmt::format("is {} in {} of its values in the first dataset, and in {} in the second", text,
                                  both[0].text(), both[1].text())};
  }
  return widest;
}

/// The Kolmogorov-Smirnov distance.
Shift numberShift(const FeatureProfile& first, const FeatureProfile& second) {
  Shift shift;
  if (first.values.percentiles.empty() || second.values.percentiles.empty()) return shift;
  for (const FeatureProfile* side : {&first, &second}) {
    for (const FeatureValue& bound : side->values.percentiles)
      shift.size = std::max(
          shift.size, std::abs(shareUpTo(first.values, bound.number()) - shareUpTo(second.values, bound.number())));
  }
  const auto spread = [](const NumberSummary& numbers) {
    return fmt::format("{} … {} with the mean {}", numbers.least.text(), numbers.most.text(),
                       roughNumber(numbers.mean));
  };
  shift.words =
      fmt::format("is {} in the first dataset, and {} in the second", spread(first.numbers), spread(second.numbers));
  return shift;
}

Shift lengthShift(const SizeCensus& first, const SizeCensus& second) {
  Shift shift;
  std::array<double, 2> upTo{};
  for (const auto& [length, both] : sharesOf<std::uint64_t>(
           first, second, [&](std::uint64_t each) { return first.classOf(second.classOf(each)); })) {
    upTo = {upTo[0] + both[0], upTo[1] + both[1]};
    shift.size = std::max(shift.size, std::abs(upTo[0] - upTo[1]));
  }
  shift.words =
      fmt::format("has a mean length of {} in the first dataset, and of {} in the second",
                  roughNumber(shareOf(first.sum, first.total())), roughNumber(shareOf(second.sum, second.total())));
  return shift;
}

class DriftJudge {
 public:
  DriftJudge(const Profile& first, const Profile& second)
      : first_(first), second_(second), chance_(kFalseAlarms / static_cast<double>(4 * (first.features.size() + 1))) {}

  Findings findings() && {
    for (const FeatureProfile& feature : first_.features) {
      const FeatureProfile* other = counterpartIn(second_, feature);
      if (other == nullptr) {
        addOneSided(feature, true);
      } else if (isEmptied(feature, *other)) {
        addEmptied(*other);
      } else if (!addRetyped(feature, *other)) {
        addShift(feature, *other);
      }
    }
    for (const FeatureProfile& feature : second_.features) {
      if (counterpartIn(first_, feature) == nullptr) addOneSided(feature, false);
    }
    if (first_.featuresLeftOut || second_.featuresLeftOut) findings_.push_back(tooManyFeatures("compared"));
    return std::move(findings_);
  }

 private:
  /// Whether a random split would leave all `count` records that have something on their own side.
  [[nodiscard]] bool couldBeChance(std::uint64_t count, std::uint64_t own, std::uint64_t other) const {
    return count < own && std::pow(shareOf(own, own + other), count) > chance_ &&
           std::pow(1 - shareOf(count, own + other), other) > chance_;
  }

  void addOneSided(const FeatureProfile& feature, bool lost) {
    const Profile& own = lost ? first_ : second_;
    const Profile& other = lost ? second_ : first_;
    if (!hasAllItsKeys(other) || couldBeChance(feature.present, own.examples, other.examples)) return;
    constexpr std::size_t kMostCompared = 200;
    std::vector<std::string> newKeys;
    for (const FeatureProfile& each : other.features) {
      if (newKeys.size() < kMostCompared && own.find(each.key) == nullptr) newKeys.push_back(each.key);
    }
    auto near = findings_.size() < kMostCompared ? nearestName(feature.key, newKeys) : std::nullopt;
    if (other.find(feature.key + "_xf") != nullptr) near = feature.key + "_xf";
    findings_.push_back(
        {.rule = "schema-drift",
         .severity = Severity::Warning,
         .message = fmt::format("{} is in {} of the {} dataset, and in none of the {}{}.", ticked(feature.key),
                                counted(feature.present, "record"), lost ? "first" : "second",
                                lost ? "second" : "first", near ? ", which has " + ticked(*near) : ""),
         .effect = fmt::format("A spec that requires it fails on the {} dataset; one with a default reads only that.",
                               lost ? "second" : "first"),
         .fix = lost ? "Pass it through the step that made the second dataset: a Transform keeps only what "
                       "preprocessing_fn returns."
                     : "Write both datasets with the same code, unless the new feature is meant.",
         .feature = feature.key});
  }

  /// What a parser or a decoder relies on, if nearly all records agree on it.
  static std::array<std::string, 4> schemaOf(const FeatureProfile& feature) {
    const auto isSteady = [](const auto& census) {
      return census.total() >= kFewestTelling &&
             isRare(census.total() - census.commonest()->second.count, census.total());
    };
    std::array<std::string, 4> schema;
    if (feature.commonestType() != FeatureType::None) schema[0] = typeName(feature.commonestType());
    if (isSteady(feature.lengths)) schema[1] = counted(feature.lengths.commonest()->first, "value");
    if (isNeverFilled(feature)) schema[2] = "empty";
    if (isMostlyFilled(feature)) schema[2] = "filled";
    if (!holdsBinaryForms(feature) || feature.commonestType() != FeatureType::Binary) return schema;
    // Raw bytes may be guessed at differently in each; their size is a fact.
    const ValueForm& form = feature.forms.commonest()->first;
    const bool raw = form.encoding.kind == Kind::Raw || form.encoding.kind == Kind::Unknown;
    if (raw && isSteady(feature.sizes)) schema[3] = counted(feature.sizes.commonest()->first, "raw byte");
    if (!raw && isSteady(feature.forms)) schema[3] = form.phrase();
    return schema;
  }

  void addEmptied(const FeatureProfile& second) {
    findings_.push_back(
        {.rule = "schema-drift",
         .severity = Severity::Warning,
         .message = fmt::format("{} is filled in the first dataset, and empty in all {} of the second that have it.",
                                ticked(second.key), counted(second.present, "record")),
         .effect = "The code that reads the first fails on the second, or reads only its default.",
         .fix = "The step that wrote the second dataset never filled it; mend that step.",
         .feature = second.key});
  }

  bool addRetyped(const FeatureProfile& first, const FeatureProfile& second) {
    const auto before = schemaOf(first);
    const auto after = schemaOf(second);
    for (std::size_t part = 0; part < before.size(); ++part) {
      if (before[part].empty() || after[part].empty() || before[part] == after[part]) continue;
      findings_.push_back({.rule = "schema-drift",
                           .severity = Severity::Warning,
                           .message = fmt::format("{} is {} in the first dataset, and {} in the second.",
                                                  ticked(first.key), before[part], after[part]),
                           .effect = "The code that reads one fails on the other, or misreads it.",
                           .fix = "Write both datasets with the same code, or read each with its own.",
                           .feature = first.key});
      return true;
    }
    return false;
  }

  /// The Dvoretzky-Kiefer-Wolfowitz bound. Values of one record go together, so records are what is counted.
  [[nodiscard]] double chanceShift(std::uint64_t first, std::uint64_t second) const {
    constexpr double kRounding = 0.02;
    return std::max(kLeastShift,
                    kRounding + std::sqrt(-std::log(chance_ / 2) / 2 * (shareOf(1, first) + shareOf(1, second))));
  }

  void addShift(const FeatureProfile& first, const FeatureProfile& second) {
    Shift shift = lengthShift(first.recordLengths(), second.recordLengths());
    const bool numbering =
        hasAnyWord(wordsOf(first.key), {"id", "index", "idx", "key"}) && first.values.collision < 0.01;
    const bool plain = !holdsBinaryForms(first) && !holdsBinaryForms(second) && !numbering;
    const bool words = first.commonestType() == FeatureType::Binary;
    const bool decoded = holdsBinaryForms(first) && first.forms.others.count + second.forms.others.count == 0 &&
                         !first.forms.commonest()->first.guessed;
    Shift ofValues = plain && words ? widestOf(topBars(first.values, second.values)) : Shift();
    if (!words && !numbering) ofValues = numberShift(first, second);
    if (words && decoded) ofValues = widestOf(formBars(first, second));
    if (ofValues.size > shift.size) shift = ofValues;
    // Sampled figures have only a sample's precision.
    const auto counted = [](const FeatureProfile& side) {
      return std::max<std::uint64_t>(
          1, std::min<std::uint64_t>(side.present - side.withNoValues(), side.values.exact ? UINT64_MAX : 2000));
    };
    const bool inPresenceOnly = shift.size <= chanceShift(counted(first), counted(second));
    if (inPresenceOnly) {
      const std::array present{shareOf(first.present, first_.examples), shareOf(second.present, second_.examples)};
      if (std::abs(present[0] - present[1]) <= chanceShift(first_.examples, second_.examples)) return;
      shift.words = fmt::format("is in {} of the first dataset's records, and in {} of the second's",
                                percentText(present[0]), percentText(present[1]));
    }
    findings_.push_back({.rule = "value-drift",
                         .message = fmt::format("{} {}.", ticked(first.key), shift.words),
                         .effect = "Nothing fails, but a model that learns from one meets other values in the other.",
                         .fix = fmt::format("Unless the two are meant to differ, look for {}.",
                                            inPresenceOnly ? "a source or a step that leaves it out"
                                                           : "a change of units, of source or of preprocessing"),
                         .feature = first.key});
  }

  const Profile& first_;
  const Profile& second_;
  double chance_;
  Findings findings_;
};

Overlay numberOverlay(const ValueSummary& first, const ValueSummary& second) {
  constexpr int kBars = 20;
  Overlay overlay{"Values", true,
                  "From percentiles, so each share is good to a hundredth. The outer bars take in what lies beyond."};
  const double low = std::min(first.percentiles[1].number(), second.percentiles[1].number());
  const double high = std::max(first.percentiles[99].number(), second.percentiles[99].number());
  std::array<double, 2> below{};
  for (int bar = 1; bar <= kBars; ++bar) {
    const double bound = std::lerp(low, high, static_cast<double>(bar) / kBars);
    const auto upTo =
        bar == kBars ? std::array{1.0, 1.0} : std::array{shareUpTo(first, bound), shareUpTo(second, bound)};
    const auto share = [&](int side) { return Share{upTo.at(side) - below.at(side), Share::Basis::Estimated}; };
    overlay.bars.push_back({"≤ " + roughNumber(bound), {share(0), share(1)}});
    below = upTo;
  }
  for (int edge = 0; edge <= kBars && low < high; ++edge)
    overlay.edges.push_back(std::lerp(low, high, static_cast<double>(edge) / kBars));
  return overlay;
}

std::string caveatOn(const OverlayBars& bars) {
  const auto any = [&](Share::Basis basis) {
    return std::ranges::any_of(
        bars, [&](const Overlay::Bar& bar) { return std::ranges::count(bar.shares, basis, &Share::basis) > 0; });
  };
  std::string caveat = any(Share::Basis::Estimated) ? "Estimated from a sample. " : "";
  if (any(Share::Basis::AtMost) || any(Share::Basis::Assumed))
    caveat += "A value that is not among a side's commonest was not counted there; its bar is a guess.";
  return caveat;
}

}  // namespace

std::string Share::text() const {
  if (basis == Basis::Assumed) return "not counted";
  if (basis == Basis::AtMost) return fmt::format("at most {:.1f}%", std::ceil(value * 1000) / 10);
  return basis == Basis::Estimated ? fmt::format("≈ {:.0f}%", value * 100) : percentText(value);
}

bool hasAllItsKeys(const Profile& profile) {
  return profile.examples > 0 && !profile.featuresLeftOut;
}

const FeatureProfile* counterpartIn(const Profile& profile, const FeatureProfile& feature) {
  const auto place = [](const FeatureProfile& each) { return std::tie(each.isList, each.key); };
  const auto found = std::ranges::lower_bound(profile.features, place(feature), {}, place);
  return found != profile.features.end() && place(*found) == place(feature) ? &*found : nullptr;
}

bool isEmptied(const FeatureProfile& first, const FeatureProfile& second) {
  return isMostlyFilled(first) && isNeverFilled(second);
}

Findings driftFindings(const Profile& first, const Profile& second) {
  return DriftJudge(first, second).findings();
}

Overlay overlayOf(const FeatureProfile& first, const FeatureProfile& second) {
  constexpr std::size_t kMostBars = 20;
  const bool numbers = !first.values.percentiles.empty() && !second.values.percentiles.empty();
  if (numbers && std::max(first.values.distinct, second.values.distinct) > kMostBars)
    return numberOverlay(first.values, second.values);
  const bool forms = !numbers && (holdsBinaryForms(first) || holdsBinaryForms(second));
  Overlay overlay{.title = forms ? "Forms" : "Values",
                  .ordered = numbers,
                  .bars = forms ? formBars(first, second) : topBars(first.values, second.values)};
  std::ranges::stable_sort(overlay.bars, {}, [numbers](const Overlay::Bar& bar) {
    const double number =
        numbers ? std::strtod(bar.label.c_str(), nullptr) : -(bar.shares[0].value + bar.shares[1].value);
    return std::isnan(number) ? HUGE_VAL : number;
  });
  if (const std::array<double, 2> none{1.0 * (first.values.count == 0), 1.0 * (second.values.count == 0)};
      none[0] != none[1])
    overlay.bars.insert(overlay.bars.begin(), {"no values", {{{none[0]}, {none[1]}}}});
  if (!numbers && overlay.bars.size() > kMostBars) {
    overlay.bars.resize(kMostBars);
    overlay.caveat = fmt::format("The {} commonest. ", kMostBars);
  }
  overlay.caveat += caveatOn(overlay.bars);
  return overlay;
}

}  // namespace rs
