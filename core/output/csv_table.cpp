#include "core/output/csv_table.h"

#include <set>

#include "core/base/csv.h"
#include "core/base/text.h"
#include "core/output/record_text.h"

namespace rs {
namespace {

std::string csvCell(const Feature& feature) {
  return feature.type == FeatureType::None ? "" : csvCellOf(valuesIn(feature));
}

std::string csvCell(const FeatureList& list) {
  JsonWriter json;
  writeSteps(json, list);
  return csvText(json.take());
}

}  // namespace

Result<CsvTable> CsvTable::of(const Dataset& dataset, const RecordSet& records, const ScanOptions& options) {
  std::array<std::set<std::string>, 2> sorted;
  const auto tooMany = [](const auto& keys) { return keys[0].size() + keys[1].size() >= kMaxColumns; };
  const auto gather = [&](Piece& piece) -> Delivery {
    const auto keys = std::make_shared<std::array<KeyTable, 2>>();
    Example example;
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr || tooMany(*keys)) return;
      example.parse(record.payload);
      for (const Feature& feature : example.features()) (*keys)[0].add(feature.key);
      for (const FeatureList& list : example.featureLists()) (*keys)[1].add(list.key);
    });
    return [&, keys] {
      for (std::size_t part = 0; part < 2 && !tooMany(sorted); ++part)
        sorted[part].insert((*keys)[part].keys().begin(), (*keys)[part].keys().end());
    };
  };
  if (const Status read = scan(dataset, records, gather, options); !read) return fail(read);
  if (tooMany(sorted))
    return fail("CSV takes at most {} columns, and there are more keys; export JSON Lines", grouped(kMaxColumns));
  CsvTable table;
  for (std::size_t part = 0; part < 2; ++part) {
    for (const std::string& key : sorted[part]) table.keys_[part].add(key);
  }
  return table;
}

std::string CsvTable::header(std::span<const OutputColumn> columns) const {
  std::string first = "record";
  while (keys_[0].find(first) != KeyTable::kNoKey || keys_[1].find(first) != KeyTable::kNoKey ||
         std::ranges::count(columns, first, &OutputColumn::name) > 0)
    first += '_';
  for (const KeyTable& keys : keys_) {
    for (const std::string& key : keys.keys()) first += ',' + csvText(printable(key, SIZE_MAX, LineBreaks::Keep));
  }
  return first + csvTitles(columns) + '\n';
}

void CsvTable::appendRow(std::string& out, std::uint64_t number, const Example& example) const {
  std::vector<std::string> cells(keys_[0].size() + keys_[1].size());
  for (const Feature& feature : example.features()) {
    if (const std::uint32_t column = keys_[0].find(feature.key); column != KeyTable::kNoKey)
      cells[column] = csvCell(feature);
  }
  for (const FeatureList& list : example.featureLists()) {
    if (const std::uint32_t column = keys_[1].find(list.key); column != KeyTable::kNoKey)
      cells[keys_[0].size() + column] = csvCell(list);
  }
  out += std::to_string(number);
  for (const std::string& cell : cells) (out += ',') += cell;
  out += '\n';
}

void appendCsvRow(std::string& out, std::uint64_t number, const Example& example, std::span<const OutputColumn> columns,
                  std::span<const Values> values) {
  out += std::to_string(number);
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const Expression& expression = columns[place].expression;
    const Feature* feature = expression.isKey() ? example.find(expression.keys()[0]) : nullptr;
    const FeatureList* list = expression.isKey() ? example.findList(expression.keys()[0]) : nullptr;
    (out += ',') += feature != nullptr ? csvCell(*feature)
                    : list != nullptr  ? csvCell(*list)
                                       : csvCellOf(values[place]);
  }
  out += '\n';
}

}  // namespace rs
