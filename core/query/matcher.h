// Tries filters on one record after another. Belongs to one thread; make one for each piece of a scan.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/key_table.h"
#include "core/example/example.h"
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

  /// `key` must be one of the filters'.
  [[nodiscard]] KeyUsage usageOf(Bytes key) const;

 private:
  struct Slot {
    /// The feature, or the steps of a list. Stale unless `epoch` is the current one.
    std::span<const Feature> features;
    bool isList = false;
    std::uint64_t epoch = 0;
    /// A bit for each `FeatureType` that was met.
    unsigned types = 0;
    Feature skimmed;
    std::optional<FormReader> forms;
  };

  /// What a filter's keys and columns stand for.
  struct Binding {
    std::vector<std::uint32_t> slotOfKey;
    std::vector<const ComputedColumn*> columns;
  };

  /// A place among a record's entries, and in the list of those whose key may be wanted.
  struct Walk {
    const char* at = nullptr;
    const char** nextLikely = nullptr;
  };

  [[nodiscard]] Walk passSmallEntries(Walk walk, const char* stop, const char* end) const;
  bool skim(Bytes entries);
  void parseWhole();
  void fill(Slot& slot, std::span<const Feature> features, bool isList) const;
  [[nodiscard]] std::optional<std::uint64_t> lengthOf(const Slot& slot) const;
  bool passes(const FilterNode& test, const Binding& binding);
  bool passesInGeneral(const FilterNode& test, const Binding& binding);
  bool holds(const FilterNode& node, const Binding& binding);
  [[nodiscard]] bool columnMeets(const FilterNode& test, const ComputedColumn* column) const;
  bool anyFormMeets(const FilterNode& test, Slot& slot, const Feature& feature);

  std::span<const Filter> filters_;
  const Dataset& dataset_;
  const Readings& readings_;
  bool canSkim_ = true;
  KeyTable keys_;
  /// 1 for the hint of each key that is wanted, to pass over the rest quickly.
  std::array<std::uint8_t, 2048> hinted_{};
  std::vector<Binding> bindings_;
  std::vector<Slot> slots_;

  RecordFacts facts_;
  Bytes payload_;
  Example example_;
  bool parsed_ = false;
  std::uint64_t epoch_ = 0;
};

}  // namespace rs
