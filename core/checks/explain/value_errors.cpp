// Errors about what values are: out of range, no numbers, not finite.
#include <cmath>

#include <absl/strings/numbers.h>
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/checks/explain/explainer.h"
#include "core/checks/label_map.h"
#include "core/media/infer/key_words.h"
#include "core/media/render/overlays.h"
#include "core/query/filter_subject.h"

namespace rs {
namespace {

/// Values must lie from `low` up to, but not including, `high`.
struct BoundError {
  enum class Of : std::uint8_t { Labels, Ids };

  Of of = Of::Labels;
  std::int64_t low = 0;
  std::int64_t high = 0;
  /// The value that it quotes, and the place of that in its record's list.
  std::optional<std::int64_t> value;
  std::uint64_t place = 0;

  [[nodiscard]] bool excludes(std::int64_t number) const { return number < low || number >= high; }
  [[nodiscard]] std::string rangeText() const { return fmt::format("{} to {}", low, high - 1); }
};

std::int64_t wholeOf(const FeatureValue& value) {
  return value.type == FeatureType::Int64 ? value.bits : static_cast<std::int64_t>(value.number());
}

std::int64_t signedIn(const std::string& digits) {
  return std::strtoll(digits.c_str(), nullptr, 10);
}

std::optional<BoundError> boundErrorOf(Explainer& explainer) {
  using enum BoundError::Of;
  constexpr const char* kLabel = "a label out of range";
  constexpr const char* kId = "an id out of range";
  if (const auto label =
          explainer.match(R"(label value of (-?\d+) which is outside the valid range of \[(\d+), (\d+)\))", kLabel))
    return BoundError{Labels, signedIn((*label)[1]), signedIn((*label)[2]), signedIn((*label)[0])};
  if (const auto id =
          explainer.match(R"(\w+(?:\[(?:\d+,)*?(?:,?\d+,(\d+)|\d+)?\])? = (-?\d+) is not in \[(\d+), (\d+)\))", kId))
    return BoundError{Ids, signedIn((*id)[2]), signedIn((*id)[3]), signedIn((*id)[1]), numberIn((*id)[0])};
  if (const auto index = explainer.match(R"(index (-?\d+) is out of bounds for axis \d+ with size (\d+))", kLabel))
    return BoundError{Labels, 0, signedIn((*index)[1]), signedIn((*index)[0])};
  if (!explainer.match("(?:labels|predictions|Values|ids)`? (?:out of bound|>= num_buckets)|Labels must (?:be )?<=? "
                       "n_classes|Label IDs must < n_classes",
                       kLabel))
    return std::nullopt;
  // Assertions print their bound after the first few values.
  const auto bound = explainer.peek(R"((x <=? y) did not hold.*?(?:elements of y:|\[y \([^\]]*\) = \]) \[?(\d+))");
  if (!bound) return std::nullopt;
  return BoundError{Labels, 0, signedIn((*bound)[1]) + ((*bound)[0] == "x <= y" ? 1 : 0)};
}

/// How well the feature fits; nothing if it cannot be the one. Higher is better.
std::optional<std::tuple<bool, bool, double>> fitOf(const FeatureProfile& feature, const BoundError& error) {
  if (feature.numbers.finite == 0 || holdsBinaryForms(feature)) return std::nullopt;
  // Labels are often stored as floats, and cast.
  const auto isWhole = [](const FeatureValue& each) {
    return each.number() == std::trunc(each.number()) && std::abs(each.number()) < 0x1p62;
  };
  if (feature.commonestType() == FeatureType::Float &&
      !(isWhole(feature.numbers.least) && isWhole(feature.numbers.most) &&
        std::ranges::all_of(feature.values.percentiles, isWhole)))
    return std::nullopt;
  const double least = feature.numbers.least.number();
  const double most = feature.numbers.most.number();

  if ((least >= static_cast<double>(error.low) && most < static_cast<double>(error.high)) ||
      feature.lengths.most <= error.place)
    return std::nullopt;
  const std::vector<FeatureValue>& percentiles = feature.values.percentiles;
  const auto inside =
      std::ranges::count_if(percentiles, [&](const FeatureValue& each) { return !error.excludes(wholeOf(each)); });
  const bool named =
      error.of == BoundError::Of::Labels
          ? namesLabel(feature.key)
          : hasAnyWord(wordsOf(feature.key), {"id", "ids", "token", "tokens", "index", "indices", "word", "words"});
  // A feature whose values mostly lie outside, such as an age, is simply another quantity.
  const bool mostlyInside = inside * 2 >= std::ssize(percentiles);
  if (!named && (!mostlyInside || !error.value)) return std::nullopt;
  return std::tuple(mostlyInside, named, static_cast<double>(inside));
}

bool holdsValue(Explainer& explainer, const FeatureProfile& feature, std::int64_t value) {
  const auto isValue = [value](const CountedValue& each) { return wholeOf(each.value) == value; };
  if (std::ranges::any_of(feature.values.top, isValue)) return true;
  if (feature.values.exact && feature.values.top.size() == feature.values.distinct) return false;
  return !explainer.matchesOf(FilterSubject(Measure::Value, feature.key).is(value)).empty();
}

bool countsFromOne(const FeatureProfile& feature, const BoundError& error) {
  return wholeOf(feature.numbers.least) == error.low + 1 && wholeOf(feature.numbers.most) == error.high;
}

std::string boundFix(const FeatureProfile& feature, const BoundError& error) {
  const std::int64_t least = wholeOf(feature.numbers.least);
  const std::int64_t most = wholeOf(feature.numbers.most);
  const std::string size = error.of == BoundError::Of::Labels ? "the number of classes" : "the size of the table";
  if (countsFromOne(feature, error))
    return fmt::format("Its values run from {} to {}, so they count from 1. Subtract 1, or raise {} to {}.", least,
                       most, size, most + 1);
  if (least < error.low)
    return fmt::format("Its values run from {} to {}. Map those below {} to a valid one, or mask or filter them out.",
                       least, most, error.low);
  return fmt::format(
      "Its values run from {} to {}. If they are right, raise {} to {}; otherwise mend those records or leave them "
      "out.",
      least, most, size, static_cast<long double>(most) + 1);
}

void explainMaskBound(Explainer& explainer, const BoundError& error) {
  for (const FeatureProfile& feature : explainer.profile().features) {
    if (!holdsBinaryForms(feature) || !namesMask(wordsOf(feature.key))) continue;
    const auto blameValues = [&](const std::function<bool(std::int64_t)>& isOdd, const std::string& what,
                                 std::string fix) {
      const auto faultIn = [&](const Example& example, ValuePlace&) -> std::optional<std::string> {
        for (const Mask& mask : classMasksOf(example, explainer.options().readings)) {
          for (const LegendEntry& entry : mask.legend) {
            if (mask.key == feature.key && isOdd(*entry.object.id))
              return fmt::format("it has {} in {}", *entry.object.id, counted(entry.pixels, "pixel"));
          }
        }
        return std::nullopt;
      };
      explainer.blameRecords({.rule = Rule::OutOfRange,
                              .severity = Severity::Error,
                              .message = fmt::format("The mask {} has {}", quoteName(feature.key), what),
                              .effect = "The loss or the metric fails on each.",
                              .fix = std::move(fix),
                              .feature = feature.key},
                             faultIn);
    };
    // Most code leaves the usual "ignore" value out, so that is blamed only if the error quotes it, or nothing else
    // fits.
    const std::size_t before = explainer.findingCount();
    if (error.value != kIgnoredClass) {
      blameValues([&](std::int64_t id) { return error.excludes(id) && id != kIgnoredClass; },
                  "pixels outside " + error.rangeText(),
                  "Raise the number of classes, or write the masks again with class ids only. Resizing a mask other "
                  "than by nearest neighbour, or saving it as JPEG, makes up values.");
    }
    if (explainer.findingCount() > before || !error.excludes(kIgnoredClass) ||
        error.value.value_or(kIgnoredClass) != kIgnoredClass)
      continue;
    blameValues([](std::int64_t id) { return id == kIgnoredClass; }, "the value 255",
                "If 255 marks pixels to ignore, give them no weight, as with ignore_class=255. If it marks the object, "
                "map it to 1.");
  }
}

void explainBound(Explainer& explainer, const BoundError& error) {
  constexpr std::size_t kMaxBlamed = 3;
  std::vector<std::pair<std::tuple<bool, bool, double>, const FeatureProfile*>> fitting;
  for (const FeatureProfile& feature : explainer.profile().features) {
    if (const auto fit = fitOf(feature, error)) fitting.emplace_back(*fit, &feature);
  }
  std::ranges::stable_sort(fitting, std::greater(), [](const auto& each) { return each.first; });
  const std::size_t before = explainer.findingCount();
  for (const auto& [fit, feature] : fitting) {
    if (explainer.findingCount() == before + kMaxBlamed) break;
    const bool quoted = !error.value || holdsValue(explainer, *feature, *error.value);
    // A label out of range is worth telling even so: the error may have come from another file of the same data.
    if (!quoted && !(error.of == BoundError::Of::Labels && namesLabel(feature->key) && std::get<0>(fit))) continue;
    const FilterSubject values(Measure::Value, feature->key);
    std::vector<Filter> outside;
    if (wholeOf(feature->numbers.least) < error.low) outside.push_back(values.isBelow(error.low));
    if (wholeOf(feature->numbers.most) >= error.high) outside.push_back(values.isAtLeast(error.high));
    if (outside.empty()) continue;
    explainer.blameMatches(
        {.rule = Rule::OutOfRange,
         .severity = Severity::Error,
         .message = fmt::format("{} has a value outside {}{}", quoteName(feature->key), error.rangeText(),
                                quoted ? "" : fmt::format(", though not the {} that the error quotes,", *error.value)),
         .effect = "On a CPU the op fails on each. On a GPU it gives zeros or NaN in silence.",
         .fix = boundFix(*feature, error),
         .code = countsFromOne(*feature, error) ? fmt::format("value = {} - 1", featureCode(*feature)) : "",
         .feature = feature->key,
         .filter = Filter::anyOf(outside)});
  }
  if (error.of == BoundError::Of::Labels) explainMaskBound(explainer, error);
  explainer.markInferredAfter(before);
  explainer.concludeWith(fmt::format(
      "No list of whole numbers, and no mask, in these records fits this error's range of {}. Numbers inside "
      "raw bytes or tensors were not looked at. The code may also compute the value, as a lookup or a shift does; "
      "running it over the records would tell: `check --run`, or Check > Run my code.",
      error.rangeText()));
}

bool isNumber(Bytes text, bool whole) {
  const absl::string_view letters(text.data(), text.size());
  std::int64_t integer = 0;
  double real = 0;
  return whole ? absl::SimpleAtoi(letters, &integer) : absl::SimpleAtod(letters, &real);
}

/// Text of few distinct values is a category.
void blameTextAsNumber(Explainer& explainer, const FeatureProfile& feature, const std::string& mistake) {
  const ValueSummary& values = feature.values;
  const auto spellsNumber = [](const CountedValue& each) { return isNumber(each.value.start, false); };
  if (!values.top.empty() && std::ranges::all_of(values.top, spellsNumber)) {
    return explainer.blameCode(&feature, mistake, "It spells numbers, so convert it with tf.strings.to_number.",
                               fmt::format("value = tf.strings.to_number({})", featureCode(feature)));
  }
  std::set<std::string> words;
  for (const CountedValue& each : values.top) words.insert(pythonLiteral(each.value.start));
  const bool allKnown = values.exact && values.top.size() == values.distinct &&
                        std::ranges::none_of(values.top, &FeatureValue::isCut, &CountedValue::value);
  if (!allKnown) {
    return explainer.blameCode(&feature, mistake,
                               "If the model needs it, give each value a number with a StringLookup layer that is "
                               "adapted to the data, or hash it. Otherwise leave it out.",
                               "");
  }
  explainer.blameCode(
      &feature, mistake, "Give each value a number with a StringLookup layer, made once outside the mapped function.",
      fmt::format("lookup = tf.keras.layers.StringLookup(vocabulary=[{}], num_oov_indices=0)\nvalue = lookup({})",
                  fmt::join(words, ", "), featureCode(feature)));
}

/// `rest` starts with the string that TensorFlow quotes, which has no quotes around it.
void explainStringToNumber(Explainer& explainer, std::string rest) {
  RE2::Replace(&rest, RE2(R"( ?(?:\[Op:|\[\[).*)", RE2::Latin1), "");
  const std::string quoted(absl::StripAsciiWhitespace(rest));
  // The error does not name the type. If the text is a number, it must have been an integer that was wanted.
  const bool whole = isNumber(quoted, false);
  const std::size_t before = explainer.findingCount();
  for (const FeatureProfile* feature : textFeatures(explainer.profile())) {
    if (explainer.matchesOf(FilterSubject(Measure::Value, feature->key).is(quoted)).empty()) continue;
    explainer.blameStrings(
        {.rule = Rule::QuotedValue,
         .severity = Severity::Error,
         .message = fmt::format("{} is text that is no {}", quoteName(feature->key), whole ? "integer" : "number"),
         .effect = "tf.strings.to_number fails on each.",
         .fix =
             "Write a number there, or hash the text with tf.strings.to_hash_bucket_fast if it only has to be an id.",
         .feature = feature->key},
        [whole](Bytes value) { return isNumber(value, whole); });
  }
  explainer.markInferredAfter(before);
}

void explainNotFinite(Explainer& explainer) {
  const auto had = explainer.peek("Tensor had (Inf and NaN|NaN|Inf) values");
  for (const Finding& finding : explainer.analysis().findings) {
    if (finding.rule != Rule::NotFinite) continue;
    const NumberSummary& numbers = explainer.profile().find(*finding.feature)->numbers;
    // NaN never turns into infinity, though infinity turns into NaN.
    if (had && (*had)[0] == "Inf" && numbers.nans > 0 && numbers.infinities == 0) continue;
    explainer.blame(finding);
  }
  if (!had) explainer.blameAnalyzed(Rule::BadBox);
  explainer.concludeWith(
      "No stored value of these records would give that. It may come of arithmetic on them, such as a division by zero "
      "or the log of 0, of a label "
      "out of range on a GPU, or of too high a learning rate. Running your parsing function over them tells which "
      "outputs hold NaN: `check --run`, "
      "or Check > Run my code.");
}

}  // namespace

void explainValueErrors(Explainer& explainer) {
  if (const auto error = boundErrorOf(explainer)) explainBound(explainer, *error);
  if (const auto text = explainer.match("could not correctly convert string: ?(.*)", "text that is read as a number"))
    explainStringToNumber(explainer, (*text)[0]);
  if (explainer.match(
          R"(Cast string to \w+ is not supported|Invalid dtype: (?:object|str|string)\b|could not convert string to float)",
          "text that is cast to a number")) {
    // Bytes that were never decoded are the likelier cause, unless the label is text.
    const bool anyBinary = std::ranges::any_of(explainer.profile().features, holdsBinaryForms);
    for (const FeatureProfile* feature : textFeatures(explainer.profile())) {
      if (!anyBinary || namesLabel(feature->key))
        blameTextAsNumber(explainer, *feature, "Text cannot be cast to a number.");
    }
  }
  constexpr const char* kNotFinite =
      R"(Tensor had (?:Inf|NaN)|Found Inf or NaN|NaN loss during training|Model diverged with loss = NaN|Nan in summary histogram|)"
      R"(Detected Infinity or NaN|Invalid loss, terminating training|\bloss: nan\b|Input (?:\w+ )?contains (?:NaN|infinity))";
  if (explainer.match(kNotFinite, "NaN or infinity")) explainNotFinite(explainer);
  if (explainer.match("maximum box coordinate value is larger than|All bounding box coordinates must be in|Bounding "
                      "box.{0,40} is completely outside",
                      "a box out of range"))
    explainer.blameAnalyzed(Rule::BadBox);
}

}  // namespace rs
