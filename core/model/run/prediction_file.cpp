#include "core/model/run/prediction_file.h"

#include <absl/strings/ascii.h>

#include "core/base/csv.h"
#include "core/base/text.h"

namespace rs {
namespace {

constexpr int kPredictionLinesVersion = 1;

std::string csvCellOf(const Array& values) {
  if (values.size() == 1 && values.dtype != DType::String) return values.text(0);
  if (values.size() == 1 && isPlainText(values.strings.front())) return csvText(values.strings.front());
  JsonWriter json;
  writeValues(json, values);
  return csvText(json.take());
}

}  // namespace

Result<PredictionFile> PredictionFile::create(const Path& path, std::span<const Port> outputs,
                                              std::span<const OutputColumn> columns) {
  const std::string ending = absl::AsciiStrToLower(path.extension().native());
  if (ending != ".csv" && ending != ".jsonl") return fail("{} must end in .jsonl or .csv", path.string());
  auto file = OutputFile::create(path);
  if (!file) return fail(file);
  PredictionFile made;
  made.file_ = std::move(*file);
  made.csv_ = ending == ".csv";
  made.outputCount_ = outputs.size();
  if (!made.csv_) return made;
  std::string header = "record" + csvTitles(columns);
  for (const Port& output : outputs) header += "," + csvText(printable(output.name));
  if (const Status written = made.file_->write(header + ",error\n"); !written) return fail(written);
  return made;
}

Status PredictionFile::write(std::span<const Prediction> predictions, RecordReader& records, ColumnReader& columns) {
  std::string text;
  for (const Prediction& prediction : predictions) {
    const auto record = columns.columns().empty() ? Record() : records.read(prediction.record);
    if (!record) return fail(record);
    const std::span<const Values> values = columns.read(*record);
    if (!csv_) {
      JsonWriter json;
      writePredictionMembers(json.beginObject().field("version", kPredictionLinesVersion), prediction);
      if (!values.empty()) json.key("columns").beginObject();
      for (std::size_t place = 0; place < values.size(); ++place)
        writeValues(json.key(columns.columns()[place].name), values[place]);
      if (!values.empty()) json.endObject();
      text += json.endObject().endLine().take();
      continue;
    }
    text += std::to_string(prediction.record) + ",";
    for (const Values& cell : values) text += csvCellOf(cell) + ",";
    for (const NamedArray& output : prediction.outputs) text += csvCellOf(output.value) + ",";
    if (prediction.error) text += std::string(outputCount_, ',') + csvText(printable(*prediction.error));
    text += '\n';
  }
  return file_->write(text);
}

JsonWriter& writePredictionMembers(JsonWriter& json, const Prediction& prediction) {
  json.field("record", prediction.record);
  if (prediction.error) {
    json.field("error", *prediction.error);
  } else {
    json.key("outputs").beginObject();
    for (const NamedArray& output : prediction.outputs) writeValues(json.key(output.name), output.value);
    json.endObject();
  }
  return json;
}

}  // namespace rs
