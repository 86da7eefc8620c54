// Holds an expression to the keys and types that a dataset has. These block their caller; usable on any thread.
#pragma once

#include "core/dataset/scan.h"
#include "core/query/interpreter.h"

namespace rs {

struct QueryOptions {
  ScanOptions scan;
  /// Only needed if `needsReadings` says so.
  Readings readings;
  ComputedColumns columns = recordColumns();
};

/// Whether it asks what bytes are, or wants numbers of a key that has none stored in the first records.
bool needsReadings(const Dataset& dataset, const Expression& expression);

ExpressionResult<void> checkColumns(const Expression& expression, const ComputedColumns& columns);

/// Fails, pointing at the key, if no record has it, or if it never holds the type that it is used as. That is a slip,
/// and "no matches" would hide it. Reads only until each key has been seen as it is used. `seen` is what all the
/// dataset's records or some of them held, if that is known.
ExpressionResult<void> checkExpression(const Dataset& dataset, const Expression& expression,
                                       const QueryOptions& options, std::vector<KeyUsage> seen = {},
                                       bool sawAll = false);

/// Parses and checks what the user typed where a key may stand. A key of the dataset needs no backticks there.
Result<Expression> resolveExpression(const Dataset& dataset, std::string_view text, const QueryOptions& options);

/// The same expression, for a place that needs numbers.
Result<Expression> checkedAsNumber(const Dataset& dataset, const Expression& expression, const QueryOptions& options);

/// "3 records have no value for …", with the possible causes.
std::string noValueText(std::uint64_t records, std::string_view what);

}  // namespace rs
