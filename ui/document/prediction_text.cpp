#include "ui/document/prediction_text.h"

#include <algorithm>
#include <cmath>

#include "ui/document/strings.h"

namespace rs {
namespace {

QString outputText(const Array& values) {
  const bool isList = std::ranges::count(values.shape, 1) + 1 >= std::ssize(values.shape);
  if (!isList || values.size() == 0) return qt(fmt::format("{} {}", dtypeName(values.dtype), shapeText(values.shape)));
  if (!isFloating(values.dtype) || values.size() == 1) return valuesText(values, 8);
  std::size_t top = 0;
  for (std::size_t i = 1; i < values.size(); ++i) top = values.number(i) > values.number(top) ? i : top;
  return qt(fmt::format("top [{}] {}", top, values.text(top)));
}

Cell rejectedCell(const RecordResult& result) {
  return {.text = "rejected",
          .emptiness = Emptiness::NotEmpty,
          .problem = result.prediction ? shown(result.prediction->error.value_or(""), 600)
                                       : "The model rejected this record."};
}

}  // namespace

QString valuesText(const Array& values, std::size_t limit) {
  QStringList parts;
  for (std::size_t i = 0; i < std::min(values.size(), limit); ++i) parts << shown(values.text(i), 200);
  if (values.size() > limit) parts << qt("… (" + grouped(values.size()) + ")");
  return parts.empty() ? "no values" : parts.join(", ");
}

QString rangeText(const Array& values) {
  if (values.dtype == DType::String || values.size() < 2) return {};
  std::size_t low = 0;
  std::size_t high = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values.number(i) < values.number(low) || std::isnan(values.number(low))) low = i;
    if (values.number(i) > values.number(high) || std::isnan(values.number(high))) high = i;
  }
  return qt(fmt::format(", from {} to {}", values.text(low), values.text(high)));
}

Cell outputCell(const RecordResult& result, std::string_view output) {
  if (result.rejected) return rejectedCell(result);
  if (!result.prediction) return {.text = "not kept", .emptiness = Emptiness::NotEmpty, .description = true};
  Cell cell{.emptiness = Emptiness::NotEmpty};
  const auto found = std::ranges::find(result.prediction->outputs, output, &NamedArray::name);
  if (found == result.prediction->outputs.end()) return cell;
  cell.text = outputText(found->value);
  cell.number = found->value.size() == 1 && found->value.dtype != DType::String;
  return cell;
}

QString classText(std::size_t number, std::string_view given, const ScoringChoice& scoringChoice,
                  const ClassNaming& naming) {
  if (!given.empty() && given != std::to_string(number)) return shown(given, 80);
  const QString name = naming.nameOf(scoringChoice.label.value_or("label"), static_cast<std::int64_t>(number));
  return name.isEmpty() ? QString::number(number) : name;
}

Cell predictedCell(const ModelResults& results, const RecordResult& result, const ClassNaming& naming) {
  if (result.rejected) return rejectedCell(result);
  Cell cell{.text = shown(result.predictedName(), 80), .emptiness = Emptiness::NotEmpty};
  if (result.predicted && results.evaluator()->scoring().task() == Task::Regression) {
    cell.text = qt(shortest(static_cast<float>(*result.predicted)));
  } else if (result.predicted) {
    cell.text =
        classText(static_cast<std::size_t>(*result.predicted), result.predictedName(), results.scoringChoice(), naming);
  }
  cell.text.toDouble(&cell.number);
  if (result.correct == false)
    cell.problem = qt("Wrong: " + quoteName(results.scoringChoice().label.value_or("")) + " differs.");
  return cell;
}

}  // namespace rs
