// Predictions written to a file as they come. One thread at a time. Without `commit`, nothing is left behind.
#pragma once

#include <span>

#include "core/base/files.h"
#include "core/base/output.h"
#include "core/model/graph/port.h"
#include "core/model/run/prediction.h"
#include "core/query/output_columns.h"

namespace rs {

class PredictionFile {
 public:
  /// JSON Lines or CSV, by the name's ending. A CSV file has a column for each output; a list is JSON in its cell.
  static Result<PredictionFile> create(const Path& path, std::span<const Port> outputs,
                                       std::span<const OutputColumn> columns);

  /// Each record is read again if there are columns.
  Status write(std::span<const Prediction> predictions, RecordReader& records, ColumnReader& columns);
  Status commit() { return file_->commit(); }

 private:
  PredictionFile() = default;

  std::unique_ptr<OutputFile> file_;
  bool csv_ = false;
  std::size_t outputCount_ = 0;
};

/// `record`, and `outputs: {NAME: values}` or `error`, into an open object.
JsonWriter& writePredictionMembers(JsonWriter& json, const Prediction& prediction);

}  // namespace rs
