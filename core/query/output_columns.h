// The columns that the user chooses for a table, an export or saved predictions.
#pragma once

#include "core/query/type_check.h"

namespace rs {

struct OutputColumn {
  std::string name;
  Expression expression;
};

/// The two parts of `[NAME=]EXPR`. The name is empty if there is none.
std::pair<std::string, std::string> splitAssignment(std::string_view text);

/// Each text is `[NAME=]EXPR`. Blocks its caller; usable on any thread.
Result<std::vector<OutputColumn>> resolveColumns(const Dataset& dataset, std::span<const std::string> texts,
                                                 const QueryOptions& options);

/// A comma and a cell for each.
std::string csvTitles(std::span<const OutputColumn> columns);

/// Its arguments must outlive it. Belongs to one thread.
class ColumnReader {
 public:
  ColumnReader(const Dataset& dataset, std::span<const OutputColumn> columns, const QueryOptions& options);

  [[nodiscard]] std::span<const OutputColumn> columns() const { return columns_; }
  /// One for each column, valid as long as the record is and until the next call.
  std::span<const Values> read(const Record& record);
  /// The records so far for which a column could not be computed.
  [[nodiscard]] std::uint64_t failures() const { return failures_; }

 private:
  std::span<const OutputColumn> columns_;
  std::vector<Expression> expressions_;
  Interpreter interpreter_;
  std::vector<Values> values_;
  std::uint64_t failures_ = 0;
};

}  // namespace rs
