// The two things that are compared, and the result. Plain values; making them blocks, so not on the UI thread.
#pragma once

#include <array>

#include "core/checks/compare/compare.h"
#include "ui/document/fwd.h"
#include "ui/document/marks.h"
#include "ui/document/settings.h"
#include "ui/document/user_task.h"
#include "ui/widgets/fact_table.h"

namespace rs {

struct SideChoice {
  QString title;
  /// Empty for the open dataset.
  DatasetNames names;
  /// Of the open dataset; empty for all of it.
  std::string split;

  [[nodiscard]] bool isOpen() const { return names.empty(); }
  bool operator==(const SideChoice&) const = default;
};

struct Side {
  SideChoice choice;
  DatasetPtr dataset;
  Readings readings;
};

/// A feature of either side; null where that side lacks it.
struct FeaturePair {
  std::array<const FeatureProfile*, 2> profiles{};
  FindingPtr finding;
};

struct Compared {
  std::array<Side, 2> sides;
  /// Its findings have moved to `findings`.
  Comparison comparison;
  FindingList findings;
  /// Lost, gained, retyped and shifted ones first, with a row for each.
  std::vector<FeaturePair> features;
  std::vector<FactRow> rows;
  /// "1 lost", "2 shifted".
  std::vector<std::string> changes;
};

using ComparedPtr = std::shared_ptr<const Compared>;

Result<ComparedPtr> compareSides(const std::array<SideChoice, 2>& choices, const TaskInputs& inputs);

}  // namespace rs
