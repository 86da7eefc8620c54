#include "ui/document/cell.h"

#include <QDateTime>
#include <array>

#include "core/example/doubles.h"
#include "core/media/codecs/decode.h"
#include "core/media/infer/key_words.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr std::size_t kCellValues = 8;
constexpr std::size_t kCellLetters = 200;

/// Long lists are not walked to their end.
std::string firstValues(const Feature& feature, bool exact) {
  Feature head = feature;
  if (head.run.data() != nullptr && head.type != FeatureType::Binary) head.run = head.run.substr(0, 10 * kCellValues);
  std::string text;
  std::size_t seen = 0;
  const auto add = [&](const auto& write) {
    if (seen++ < kCellValues) text += (seen > 1 ? ", " : "") + write();
  };
  head.forEachInt([&](std::int64_t value, Bytes) { add([&] { return std::to_string(value); }); });
  head.forEachFloat([&](float value, Bytes) { add([&] { return exact ? shortest(value) : briefNumber(value); }); });
  head.forEachString([&](Bytes value) {
    add([&] { return feature.count == 1 ? printable(value, kCellLetters) : '"' + printable(value, 40) + '"'; });
  });
  if (feature.count == 1) return text;
  return countPrefix(feature) + text + (feature.count > kCellValues ? ", …" : "");
}

/// Empty unless the key is named like a time, and the number is one of this century in some unit.
QString dateOf(Bytes key, double number) {
  constexpr double kEarliest = 946'684'800;
  constexpr double kLatest = 4'102'444'800;
  if (!(number >= kEarliest) || !hasAnyWord(wordsOf(key), {"time", "timestamp", "stamp", "date", "datetime", "ts",
                                                           "epoch", "at", "created", "micros", "millis"}))
    return {};
  for (int unit = 0; unit < 3 && number >= kLatest; ++unit) number /= 1000;
  if (number < kEarliest || number >= kLatest) return {};
  return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(number), Qt::UTC).toString("yyyy-MM-dd hh:mm:ss 'UTC'");
}

Cell cellOfDoubles(Bytes key, std::span<const double> values) {
  Cell cell{.emptiness = Emptiness::NotEmpty, .number = values.size() == 1};
  cell.text = cell.exact = values.size() > 1 ? qt(fmt::format("[{}] ", values.size())) : "";
  for (std::size_t place = 0; place < std::min(values.size(), kCellValues); ++place) {
    cell.text += qt((place > 0 ? ", " : "") + roughNumber(values[place]));
    cell.exact += qt((place > 0 ? ", " : "") + shortest(values[place]));
  }
  if (values.size() > kCellValues) cell.text += ", …";
  if (const QString date = cell.number ? dateOf(key, values[0]) : ""; !date.isEmpty())
    cell.text = date + "  ·  " + cell.exact;
  return cell;
}

}  // namespace

QString emptinessLabel(Emptiness emptiness) {
  constexpr std::array kSigns{"", "—", "∅", "[ ]", "\"\""};
  return qt(fmt::format("{} {}", kSigns.at(static_cast<std::size_t>(emptiness)),
                        emptiness == Emptiness::NoKind ? "unset" : emptinessName(emptiness)));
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

std::string briefNumber(float value) {
  const std::string exact = shortest(value);
  const std::string rough = roughNumber(value);
  // "3.0" and "1500.0" say that they are floats, and lose nothing.
  return value == std::round(value) && exact.size() <= 8 ? exact : rough;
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
  if (const std::vector<double> doubles = doublesIn(feature); !doubles.empty())
    return cellOfDoubles(feature.key, doubles);
  if (const auto text = readings.textOfIds(feature))
    return {.text = shown(*text, kCellLetters), .emptiness = cell.emptiness, .exact = qt(firstValues(feature, true))};
  const Reading reading = readings.read(example, feature);
  if (reading.kind == Kind::Tensor && reading.problem.empty() && reading.shape.size() <= 1 &&
      reading.dtype != DType::String && elementCount(reading.shape) <= kCellValues && feature.count == 1) {
    const Array few = decode(feature, 0, reading).value_or(Decoded()).array;
    for (std::size_t place = 0; place < few.size(); ++place)
      cell.text += qt(few.text(place)) + (place + 1 < few.size() ? ", " : "  ·  ");
    cell.text += qt(reading.summary());
    return cell;
  }
  const bool isBytes = feature.type == FeatureType::Binary;
  cell.problem = qt(reading.problem);
  cell.description = isBytes ? reading.display != Display::Text : reading.geometry().has_value();
  if (!cell.description) {
    cell.text = qt(firstValues(feature, false));
    if (feature.type == FeatureType::Float) cell.exact = qt(firstValues(feature, true));
    if (const QString date = dateOf(feature.key, static_cast<double>(feature.onlyInt().value_or(0))); !date.isEmpty())
      cell.text.prepend(date + "  ·  ");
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
