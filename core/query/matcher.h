// Tries filters on one record after another. Belongs to one thread; make one for each piece of a scan.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/example/example.h"
#include "core/example/key_decoder.h"
#include "core/example/value_place.h"
#include "core/media/infer/value_form.h"
#include "core/query/columns.h"
#include "core/query/filter.h"

namespace rs {

/// What the records so far held under a key.
struct KeyUsage {
  bool present = false;
  bool numbers = false;
  bool strings = false;
};

class Matcher {
 public:
  /// All must outlive the matcher. A column that is not among `columns` is missing in every record.
  Matcher(std::span<const Filter> filters, const Dataset& dataset, const Readings& readings,
          const ComputedColumns& columns);

  /// Its payload must stay until the next is given.
  void moveTo(const Record& record);
  /// A record that is no Example matches no filter that names a key.
  [[nodiscard]] bool matches(std::size_t filter = 0);

  /// After a match: the first step or value that meets one of the filter's tests by itself.
  [[nodiscard]] ValuePlace placeOfMatch(std::size_t filter);
  /// `key` is a place among the first filter's keys.
  [[nodiscard]] KeyUsage usageOf(std::size_t key) const;

 private:
  /// What a filter's keys and columns stand for.
  struct Binding {
    std::vector<std::uint32_t> numberOfKey;
    std::vector<const ComputedColumn*> columns;
  };

  bool passes(const FilterNode& test, const Binding& binding);
  bool passesInGeneral(const FilterNode& test, const Binding& binding);
  bool holds(const FilterNode& node, const Binding& binding);
  [[nodiscard]] bool columnMeets(const FilterNode& test, const ComputedColumn* column) const;
  bool anyFormMeets(const FilterNode& test, std::optional<FormReader>& forms, const Feature& feature);

  std::span<const Filter> filters_;
  const Dataset& dataset_;
  const Readings& readings_;
  /// Whether a filter asks what bytes are, which their sibling features may tell.
  bool needsWhole_ = false;
  std::vector<Binding> bindings_;
  KeyDecoder decoder_;
  /// By the number of the key.
  std::vector<std::optional<FormReader>> forms_;
  RecordFacts facts_;
};

}  // namespace rs
