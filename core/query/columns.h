// Values that filters and sorting can use though no record holds them, such as `@bytes`. Usable on any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/dataset/record_reader.h"
#include "core/query/expression.h"
#include "core/query/scalar.h"

namespace rs {

/// A feature's key; or a computed column's name without its `@`, or its expression if it has no name.
struct ColumnName {
  std::string name;
  bool computed = false;

  /// As a filter spells it.
  [[nodiscard]] std::string text() const;
  auto operator<=>(const ColumnName&) const = default;
};

/// What is known of a record without its bytes.
struct RecordFacts {
  std::uint64_t number = 0;
  std::size_t shard = 0;
  std::uint64_t payloadSize = 0;

  static RecordFacts of(const Record& record) { return {record.number, record.shard, record.stored().size()}; }
};

struct ComputedColumn {
  std::string name;
  /// For the user: "the size of the record's payload".
  std::string meaning;
  bool holdsText = false;
  /// A quick look-up in data that never changes, since many threads call it at once. Text must live as long as the
  /// column and the dataset.
  std::function<Scalar(const Dataset&, const RecordFacts&)> valueOf;
  /// In place of `valueOf`, for one that follows from the record's features.
  std::function<Values(const Example&)> valuesIn;
  /// In place of both, for one that the user typed. It may use only the columns that are listed before it.
  std::optional<Expression> definition;
};

using ComputedColumns = std::vector<ComputedColumn>;

/// Those that every dataset has: `@record`, `@bytes` and `@file`.
const ComputedColumns& recordColumns();

/// Whether it can be written after an `@`.
bool isColumnName(std::string_view name);
/// Null if there is none of that name.
const ComputedColumn* findColumn(const ComputedColumns& columns, std::string_view name);

/// Nothing if the feature has no such value.
Scalar valueAt(const Feature& feature, std::size_t index);
Values valuesIn(const Feature& feature);
/// The bytes that a feature's values take in the record, without tags and lengths.
std::uint64_t storedSize(const Feature& feature);

}  // namespace rs
