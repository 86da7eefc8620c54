// A model's results in a few words, for a cell or a caption. Stateless; usable on any thread.
#pragma once

#include "core/model/metrics/model_results.h"
#include "ui/document/cell.h"
#include "ui/document/class_naming.h"

namespace rs {

/// The first `limit` values, and how many there are if that is more.
QString valuesText(const Array& values, std::size_t limit);
/// ", from 0 to 255"; empty for text, or one value.
QString rangeText(const Array& values);
/// One output: its value, or where a list of scores is highest.
Cell outputCell(const RecordResult& result, std::string_view output);
/// The name that the model gives a class, or else the label map, or else its number.
QString classText(std::size_t number, std::string_view given, const ScoringChoice& scoringChoice,
                  const ClassNaming& naming);
/// The predicted class or value, or "rejected". A wrong class is a problem.
Cell predictedCell(const ModelResults& results, const RecordResult& result, const ClassNaming& naming);

}  // namespace rs
