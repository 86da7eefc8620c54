#include "core/profile/describe.h"

#include <cmath>

#include "core/base/text.h"

namespace rs {
namespace {

using CountedPhrases = std::vector<std::pair<std::string, std::uint64_t>>;

std::string rangeText(const SizeCounts& sizes, std::string_view dots = "…") {
  return sizes.least == sizes.most ? grouped(sizes.most)
                                   : fmt::format("{}{}{}", grouped(sizes.least), dots, grouped(sizes.most));
}

std::string sizesText(const SizeCounts& sizes) {
  if (sizes.least == sizes.most) return grouped(sizes.most);
  return fmt::format("{}, mean {}", rangeText(sizes, " … "),
                     roughNumber(static_cast<double>(sizes.sum) / static_cast<double>(sizes.total())));
}

void sortByCount(CountedPhrases& phrases) {
  std::erase_if(phrases, [](const auto& each) { return each.second == 0; });
  std::ranges::stable_sort(phrases, std::greater(), &CountedPhrases::value_type::second);
}

/// With many shapes, the values are told apart by their formats alone.
CountedPhrases formPhrases(const FeatureProfile& feature) {
  constexpr std::size_t kMaxTold = 4;
  std::map<std::string, std::uint64_t> counts;
  const bool few = feature.forms.classes.size() <= kMaxTold;
  const auto* usual = feature.forms.commonest();
  const bool dominant = usual != nullptr && usual->second.count * 2 > feature.forms.total();
  for (const auto& [form, tally] : feature.forms.classes) {
    if (few || (dominant && &form == &usual->first)) counts[form.phrase()] += tally.count;
  }
  if (!few && dominant) counts["of other forms"] = feature.forms.total() - usual->second.count;
  for (const auto& [encoding, tally] : feature.encodings.classes) {
    if (few || dominant) break;
    const std::string dtype =
        encoding.dtype && !isEncodedPicture(encoding.kind) ? fmt::format("{} ", dtypeName(*encoding.dtype)) : "";
    const bool plural = encoding.dtype && encoding.kind != Kind::Raw;
    counts[encoding.dtype ? fmt::format("{}{}{} of varying shape", dtype, kindTitle(encoding.kind), plural ? "s" : "")
                          : ValueForm{encoding}.phrase()] += tally.count;
  }
  CountedPhrases phrases(counts.begin(), counts.end());
  sortByCount(phrases);
  return phrases;
}

CountedPhrases typePhrases(const FeatureProfile& feature, bool withEmpty) {
  CountedPhrases phrases;
  for (const FeatureType type : {FeatureType::Binary, FeatureType::Float, FeatureType::Int64}) {
    const auto counts = [&](const Filling& each) {
      return each.type == type && (withEmpty || each.emptiness == Emptiness::NotEmpty);
    };
    phrases.emplace_back(typeName(type), feature.fillings.where(counts).count);
  }
  sortByCount(phrases);
  return phrases;
}

std::string phrasesText(const CountedPhrases& phrases) {
  std::vector<std::string> parts;
  for (const auto& [phrase, count] : phrases)
    parts.push_back(phrases.size() == 1 ? phrase : fmt::format("{} ({})", phrase, grouped(count)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// What the records that are not empty hold.
CountedPhrases fillingPhrases(const FeatureProfile& feature) {
  if (feature.isList) return {{"a list of " + typeText(feature), feature.present - feature.withNoValues()}};
  const std::uint64_t filled = feature.ofEmptiness(Emptiness::NotEmpty).count;
  const bool formEach = feature.forms.total() == filled && (feature.lengths.most == 1 || feature.sizes.total() == 0);
  if (formEach && (holdsBinaryForms(feature) || feature.lengths.most == 1)) return formPhrases(feature);
  CountedPhrases phrases = typePhrases(feature, false);
  if (phrases.size() != 1) return phrases;

  const std::string& type = phrases[0].first;
  const bool decoded = holdsBinaryForms(feature) && feature.sizes.total() > 0;
  const std::string noun = decoded ? "value" : type + " value";
  const std::string single = decoded ? "one value" : (type == "int64" ? "an " : "a ") + type + " scalar";
  const std::uint64_t emptyStrings = feature.ofEmptiness(Emptiness::EmptyString).count;
  CountedPhrases lengths;
  for (const auto& [length, tally] : feature.lengths.classes) {
    if (length != 0)
      lengths.emplace_back(length == 1 ? single : counted(length, noun),
                           tally.count - (length == 1 ? emptyStrings : 0));
  }
  sortByCount(lengths);
  if (lengths.size() <= 3 && feature.lengths.exact()) return lengths;
  return {{fmt::format("a list of up to {}", counted(feature.lengths.most, noun)), filled}};
}

/// A sample places it within a percentile or two, so digits finer than the gap to its neighbours are dropped.
std::string estimatedPercentile(const ValueSummary& values, std::size_t place) {
  const double value = values.percentiles[place].number();
  const double gap =
      std::min(values.percentiles[place + 1].number() - value, value - values.percentiles[place - 1].number());
  if (gap <= 0) return roughNumber(value);
  const double unit = std::pow(10, std::floor(std::log10(gap)));
  return roughNumber(std::round(value / unit) * unit + 0.0);
}

std::string topText(const ValueSummary& values, std::size_t most, bool withCounts) {
  std::vector<std::string> parts;
  for (const CountedValue& each : std::span(values.top).first(std::min(most, values.top.size()))) {
    parts.push_back(printable(each.value.text(), 40));
    if (withCounts) parts.back() += fmt::format(" ({})", countText(each.count, values.exact));
  }
  if (values.distinct > parts.size() && !parts.empty()) parts.emplace_back("…");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string percentText(std::uint64_t part, std::uint64_t whole) {
  return percentText(part == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole));
}

std::string percentText(double share) {
  if (share == 0 || share == 1) return share == 0 ? "0%" : "100%";
  const double percent = 100 * share;
  if (percent < 0.1 || percent > 99.9) return percent < 0.1 ? "< 0.1%" : "> 99.9%";
  return fmt::format("{:.1f}%", percent);
}

std::string scoreText(double score) {
  if (score > 0 && score < 0.01) return "< 0.01";
  return score > 0.99 && score < 1 ? "> 0.99" : fmt::format("{:.2f}", score);
}

std::string countText(std::uint64_t count, bool exact) {
  if (exact) return grouped(count);
  std::uint64_t unit = 1;
  while (count / unit >= 100) unit *= 10;
  return "≈ " + grouped((count + unit / 2) / unit * unit);
}

std::string listText(const std::vector<std::string>& parts) {
  if (parts.size() <= 2) return fmt::format("{}", fmt::join(parts, " and "));
  return fmt::format("{}, and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

bool holdsBinaryForms(const FeatureProfile& feature) {
  const auto* usual = feature.forms.commonest();
  if (usual == nullptr) return false;
  const Kind kind = feature.encodings.commonest()->first.kind;
  return kind != Kind::Text && (kind != Kind::List || usual->first.shape.size() > 1);
}

std::string lengthsText(std::uint64_t least, std::uint64_t most) {
  return least == most ? fmt::format("[{}]", most) : fmt::format("[{}…{}]", least, most);
}

std::string typeText(const FeatureProfile& feature) {
  std::string text;
  for (const auto& [name, count] : typePhrases(feature, true)) text += (text.empty() ? "" : " or ") + name;
  if (text.empty()) text = "unset";
  if (feature.lengths.most > 1) text += lengthsText(feature.lengths.least, feature.lengths.most);
  return feature.isList ? fmt::format("{} steps of {}", rangeText(feature.steps), text) : text;
}

std::string contentText(const FeatureProfile& feature) {
  if (holdsBinaryForms(feature)) {
    const CountedPhrases phrases = formPhrases(feature);
    std::string text = phrases[0].first.substr(phrases[0].first.starts_with("a ") ? 2 : 0);
    if (text == "bytes") text = rangeText(feature.sizes, " … ") + " bytes";
    return phrases.size() > 1 ? text + ", …" : text;
  }
  const NumberSummary& numbers = feature.numbers;
  const ValueSummary& values = feature.values;
  if (values.count == 0) return "no values";
  if (values.distinct == 1) return "always " + topText(values, 1, false);
  if (numbers.finite > 0) return fmt::format("{} … {}", numbers.least.text(), numbers.most.text());
  return fmt::format("{} distinct{}{}", countText(values.distinct, values.exact), values.top.empty() ? "" : ": ",
                     topText(values, 3, false));
}

std::string featureSentence(const Profile& profile, const FeatureProfile& feature) {
  CountedPhrases phrases = fillingPhrases(feature);
  phrases.emplace_back(
      "empty", feature.withNoValues() + (feature.isList ? 0 : feature.ofEmptiness(Emptiness::EmptyString).count));
  phrases.emplace_back("absent", profile.examples - feature.present);
  sortByCount(phrases);
  std::vector<std::string> parts;
  for (const auto& [phrase, count] : phrases) {
    const bool all = phrases.size() == 1 && count > 1;
    parts.push_back(fmt::format("{} in {}{}", phrase, all ? "all " : "",
                                parts.empty() ? counted(count, "record") : grouped(count)));
  }
  const bool several =
      !feature.isList && feature.lengths.most > 1 && feature.sizes.total() > 0 && holdsBinaryForms(feature);
  return fmt::format("{} is {}.{}", quoteName(feature.key), listText(parts),
                     several ? fmt::format(" Each value is {}.", phrasesText(formPhrases(feature))) : "");
}

std::vector<std::pair<std::string, std::string>> featureFigures(const Profile& profile, const FeatureProfile& feature) {
  std::vector<std::pair<std::string, std::string>> figures;
  const auto addCount = [&](std::string_view name, std::uint64_t count, std::uint64_t whole) {
    if (count > 0) figures.emplace_back(name, fmt::format("{} ({})", grouped(count), percentText(count, whole)));
  };
  addCount("present", feature.present, profile.examples);
  addCount("absent", profile.examples - feature.present, profile.examples);
  if (feature.isList) addCount("no steps", feature.withNoValues(), profile.examples);
  for (const Emptiness kind : {Emptiness::NoKind, Emptiness::NoValues, Emptiness::EmptyString}) {
    addCount(fmt::format("{}{}", feature.isList ? "steps with " : "", emptinessName(kind)),
             feature.ofEmptiness(kind).count, feature.isList ? feature.steps.sum : profile.examples);
  }
  if (feature.commonestType() != FeatureType::None)
    figures.emplace_back("type", phrasesText(typePhrases(feature, true)));
  if (feature.isList) figures.emplace_back("steps", sizesText(feature.steps));
  if (feature.lengths.total() > 0)
    figures.emplace_back(feature.isList ? "values a step" : "values a record", sizesText(feature.lengths));
  if (feature.sizes.total() > 0) figures.emplace_back("bytes a value", sizesText(feature.sizes));
  if (holdsBinaryForms(feature) || feature.sizes.sum > 0)
    figures.emplace_back("read as", phrasesText(formPhrases(feature)));

  const NumberSummary& numbers = feature.numbers;
  const ValueSummary& values = feature.values;
  if (numbers.finite > 0) {
    figures.emplace_back("range", fmt::format("{} … {}", numbers.least.text(), numbers.most.text()));
    figures.emplace_back("mean", roughNumber(numbers.mean));
    figures.emplace_back("deviation", roughNumber(numbers.deviation));
  }
  const auto percentile = [&](std::size_t place) {
    return values.exact ? values.percentiles[place].text() : "≈ " + estimatedPercentile(values, place);
  };
  if (!values.percentiles.empty()) {
    figures.emplace_back("median", percentile(50));
    figures.emplace_back("25% … 75%", percentile(25) + " … " + percentile(75));
    figures.emplace_back("1% … 99%", percentile(1) + " … " + percentile(99));
  }
  addCount("zeros", numbers.zeros, values.count);
  addCount("NaN", numbers.nans, values.count);
  addCount("infinite", numbers.infinities, values.count);
  if (values.count > 0)
    figures.emplace_back(
        "distinct", fmt::format("{} of {}", countText(values.distinct, values.exact), counted(values.count, "value")));
  const bool repeats = !values.top.empty() && values.top[0].count > 1;
  if (repeats && (!holdsBinaryForms(feature) || numbers.finite > 0))
    figures.emplace_back("commonest", topText(values, 5, true));
  return figures;
}

}  // namespace rs
