// The objects of one class or of all, in some order, and their figures. Making one takes long, so is not for the UI
// thread; after that it is immutable.
#pragma once

#include "core/tasks/objects.h"
#include "ui/widgets/chart.h"

namespace rs {

struct ObjectList {
  enum Column : std::uint8_t { kRecord, kClass, kWidth, kHeight, kArea, kAspect, kColumns };

  ObjectList(std::shared_ptr<const Objects> all, std::optional<std::uint32_t> onlyClass, Column order, bool descending);

  [[nodiscard]] const ListedObject& at(std::size_t row) const { return objects->all[rows[row]]; }
  /// A class gives its number.
  static double valueOf(const ListedObject& object, Column column);

  /// Of `kArea` or `kAspect`. Each bin is twice as wide as the one before.
  static std::size_t binOf(const ListedObject& object, Column column);
  [[nodiscard]] const Bars& histogram(Column column) const { return column == kArea ? areas : aspects; }

  std::shared_ptr<const Objects> objects;
  std::vector<std::uint32_t> rows;
  /// The numbers of all classes, the commonest first, and their bars.
  std::vector<std::uint32_t> classes;
  Bars counts;
  Bars areas;
  Bars aspects;
};

}  // namespace rs
