#include "ui/document/cell.h"

#include <array>

#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr std::size_t kCellValues = 8;
constexpr std::size_t kCellLetters = 200;

/// Long lists are not walked to their end.
std::string firstValues(const Feature& feature) {
  Feature head = feature;
  if (head.run.data() != nullptr && head.type != FeatureType::Binary) head.run = head.run.substr(0, 10 * kCellValues);
  std::string text;
  std::size_t seen = 0;
  const auto add = [&](const auto& write) {
    if (seen++ < kCellValues) text += (seen > 1 ? ", " : "") + write();
  };
  head.forEachInt([&](std::int64_t value, Bytes) { add([&] { return std::to_string(value); }); });
  head.forEachFloat([&](float value, Bytes) { add([&] { return shortest(value); }); });
  head.forEachString([&](Bytes value) {
    add([&] { return feature.count == 1 ? printable(value, kCellLetters) : '"' + printable(value, 40) + '"'; });
  });
  if (feature.count == 1) return text;
  return countPrefix(feature) + text + (feature.count > kCellValues ? ", …" : "");
}

}  // namespace

QString emptinessLabel(Emptiness emptiness) {
  constexpr std::array kSigns{"", "—", "∅", "[ ]", "\"\""};
  return qt(fmt::format("{} {}", kSigns.at(static_cast<std::size_t>(emptiness)), emptinessName(emptiness)));
}

QString emptinessMeaning(Emptiness emptiness) {
  constexpr std::array kMeanings{
      "",
      "This record does not have the key. TensorFlow uses the default, or fails if there is none.",
      "The key is there, but its Feature has no list of any type. TensorFlow treats it as absent.",
      "The key has a typed list with no values. A FixedLenFeature fails on it, even with a default.",
      "The key has one value, a string of no bytes. It parses; decoding it as a picture or tensor fails.",
  };
  return kMeanings.at(static_cast<std::size_t>(emptiness));
}

std::string countPrefix(const Feature& feature) {
  return fmt::format("[{}] ", feature.count);
}

Cell absentCell() {
  return {.text = emptinessLabel(Emptiness::Absent)};
}

Cell cellOf(const Example& example, const Feature& feature, const Readings& readings) {
  Cell cell{.emptiness = feature.emptiness()};
  if (cell.emptiness != Emptiness::NotEmpty) {
    cell.text = emptinessLabel(cell.emptiness);
    return cell;
  }
  const Reading reading = readings.read(example, feature);
  const bool isBytes = feature.type == FeatureType::Binary;
  cell.problem = qt(reading.problem);
  cell.description = isBytes ? reading.display != Display::Text : reading.geometry().has_value();
  if (!cell.description) {
    cell.text = qt(firstValues(feature));
    cell.number = !isBytes && feature.count == 1;
    return cell;
  }
  cell.guess = reading.certainty == Certainty::Guessed && reading.dtype;
  std::string text = reading.summary() + (cell.guess ? " ?" : "");
  if (isBytes && !reading.dtype) text += ", " + roughSize(feature.stringAt(0).size());
  cell.text = qt(isBytes && feature.count > 1 ? countPrefix(feature) + text + ", …" : text);
  return cell;
}

Cell cellOf(const Example& example, const FeatureList& list, const Readings& readings) {
  if (list.steps.empty()) return {.text = "[ ] no steps", .emptiness = Emptiness::NoValues};
  const Cell first = cellOf(example, list.steps.front(), readings);
  return {.text = qt(counted(list.steps.size(), "step")) + ": " + first.text + (list.steps.size() > 1 ? "; …" : ""),
          .emptiness = Emptiness::NotEmpty,
          .description = true,
          .guess = first.guess,
          .problem = first.problem};
}

}  // namespace rs
