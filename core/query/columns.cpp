#include "core/query/columns.h"

#include <algorithm>

#include "core/example/doubles.h"
#include "core/query/filter.h"

namespace rs {

std::string ColumnName::text() const {
  if (!computed) return filterKey(name);
  return isColumnName(name) ? "@" + name : "(" + name + ")";
}

bool isColumnName(std::string_view name) {
  return filterKey(name) == name;
}

const ComputedColumns& recordColumns() {
  static const ComputedColumns kColumns{
      {"record", "the record's number", false,
       [](const Dataset&, const RecordFacts& record) { return static_cast<std::int64_t>(record.number); }},
      {"bytes", "the size of the record's payload", false,
       [](const Dataset&, const RecordFacts& record) { return static_cast<std::int64_t>(record.payloadSize); }},
      {"file", "the name of the record's file", true,
       [](const Dataset& dataset, const RecordFacts& record) {
         const Bytes path = dataset.shard(record.shard).file.path.native();
         return path.substr(path.rfind('/') + 1);
       }},
  };
  return kColumns;
}

const ComputedColumn* findColumn(const ComputedColumns& columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name, &ComputedColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

Scalar valueAt(const Feature& feature, std::size_t index) {
  Scalar found;
  std::size_t at = 0;
  const auto take = [&](auto value, auto...) {
    if (at++ == index) found = value;
  };
  feature.forEachInt(take);
  feature.forEachFloat(take);
  feature.forEachString(take);
  return found;
}

Values valuesIn(const Feature& feature) {
  const std::vector<double> doubles = doublesIn(feature);
  Values values(doubles.begin(), doubles.end());
  if (!values.empty()) return values;
  const auto add = [&](auto value, auto...) { values.emplace_back(value); };
  feature.forEachInt(add);
  feature.forEachFloat(add);
  feature.forEachString(add);
  return values;
}

std::uint64_t storedSize(const Feature& feature) {
  if (feature.run.data() != nullptr) return feature.run.size();
  std::uint64_t size = feature.type == FeatureType::Float ? std::uint64_t{4} * feature.count : 0;
  feature.forEachInt([&](std::int64_t, Bytes span) { size += span.size(); });
  feature.forEachString([&](Bytes value) { size += value.size(); });
  return size;
}

}  // namespace rs
