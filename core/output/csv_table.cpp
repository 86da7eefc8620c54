#include "core/output/csv_table.h"

#include <set>

#include <absl/strings/escaping.h>

#include "core/base/csv.h"
#include "core/base/text.h"
#include "core/output/record_text.h"

namespace rs {
namespace {

/// One value stands by itself; any other number of them is a JSON list.
std::string csvCell(const Feature& feature) {
  if (feature.type == FeatureType::None) return {};
  std::string cell;
  if (feature.count != 1) {
    JsonWriter json;
    writeFeatureValues(json, feature);
    return csvText(json.take());
  }
  feature.forEachInt([&](std::int64_t value, Bytes) { cell = std::to_string(value); });
  feature.forEachFloat([&](float value, Bytes) { cell = shortest(value); });
  feature.forEachString([&](Bytes value) {
    const bool plain = isPlainText(value) && !value.starts_with("base64:");
    cell = plain ? csvText(value) : "base64:" + absl::Base64Escape({value.data(), value.size()});
  });
  return cell;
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

std::string CsvTable::header() const {
  std::string first = "record";
  while (keys_[0].find(first) != KeyTable::kNoKey || keys_[1].find(first) != KeyTable::kNoKey) first += '_';
  for (const KeyTable& keys : keys_) {
    for (const std::string& key : keys.keys()) first += ',' + csvText(printable(key, SIZE_MAX, LineBreaks::Keep));
  }
  return first + '\n';
}

void CsvTable::appendRow(std::string& out, std::uint64_t number, const Example& example) const {
  std::vector<std::string> cells(keys_[0].size() + keys_[1].size());
  for (const Feature& feature : example.features()) {
    if (const std::uint32_t column = keys_[0].find(feature.key); column != KeyTable::kNoKey)
      cells[column] = csvCell(feature);
  }
  for (const FeatureList& list : example.featureLists()) {
    JsonWriter json;
    json.beginList();
    for (const Feature& step : list.steps) writeFeatureValues(json, step);
    if (const std::uint32_t column = keys_[1].find(list.key); column != KeyTable::kNoKey)
      cells[keys_[0].size() + column] = csvText(json.endList().take());
  }
  out += std::to_string(number);
  for (const std::string& cell : cells) (out += ',') += cell;
  out += '\n';
}

}  // namespace rs
