#include "core/query/output_columns.h"

#include <re2/re2.h>

#include "core/base/csv.h"
#include "core/base/text.h"
#include "core/query/unknown_names.h"

namespace rs {
namespace {

std::vector<Expression> expressionsOf(std::span<const OutputColumn> columns) {
  std::vector<Expression> expressions;
  for (const OutputColumn& column : columns) expressions.push_back(column.expression);
  return expressions;
}

}  // namespace

std::pair<std::string, std::string> splitAssignment(std::string_view text) {
  static const RE2 kNamed(R"((?s)\s*([^=!<>()`"']*[^=!<>()`"'\s])\s*=\s*([^=\s].*))", RE2::Latin1);
  std::pair<std::string, std::string> parts("", text);
  RE2::FullMatch({text.data(), text.size()}, kNamed, &parts.first, &parts.second);
  return parts;
}

Result<std::vector<OutputColumn>> resolveColumns(const Dataset& dataset, std::span<const std::string> texts,
                                                 const QueryOptions& options) {
  std::vector<OutputColumn> columns;
  for (const std::string& text : texts) {
    auto [name, source] = splitAssignment(text);
    auto expression = resolveExpression(dataset, source, options);
    if (!expression && !name.empty() && !unknownKey(dataset, text, options.scan.stop)) {
      expression = Expression::ofKey(text);
      name.clear();
    }
    if (!expression) return fail(expression);
    if (name.empty()) name = expression->title();
    const auto earlier = std::ranges::find(columns, name, &OutputColumn::name);
    if (earlier == columns.end()) {
      columns.push_back({name, *expression});
    } else if (earlier->expression.text() != expression->text()) {
      return fail("two columns are named {}", quoteName(name));
    }
  }
  return columns;
}

std::string csvTitles(std::span<const OutputColumn> columns) {
  std::string titles;
  for (const OutputColumn& column : columns)
    titles +=
        ',' + (isColumnName(column.name) ? column.name : csvText(printable(column.name, SIZE_MAX, LineBreaks::Keep)));
  return titles;
}

ColumnReader::ColumnReader(const Dataset& dataset, std::span<const OutputColumn> columns, const QueryOptions& options)
    : columns_(columns),
      expressions_(expressionsOf(columns)),
      interpreter_(expressions_, dataset, options.readings, options.columns),
      values_(columns.size()) {}

std::span<const Values> ColumnReader::read(const Record& record) {
  interpreter_.moveTo(record);
  bool failed = false;
  for (std::size_t place = 0; place < values_.size(); ++place) {
    values_[place] = interpreter_.valuesOf(place);
    failed = failed || interpreter_.failed();
  }
  failures_ += failed ? 1 : 0;
  return values_;
}

}  // namespace rs
