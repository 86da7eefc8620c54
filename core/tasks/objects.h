// Lists every box of a dataset.
#pragma once

#include "core/media/render/overlays.h"
#include "core/tasks/selection.h"

namespace rs {

struct ListedObject {
  std::uint64_t record = 0;
  /// Among the record's boxes, and among `Objects::classes`.
  std::uint32_t box = 0;
  std::uint32_t classNumber = 0;
  /// In pixels; NaN if the record has no picture.
  float width = 0;
  float height = 0;
  /// As a share of the picture.
  float area = 0;
};

struct Objects {
  static constexpr std::size_t kMaxObjects = 4'000'000;

  /// Each with its id, as `ObjectClass::caption` gives it.
  std::vector<std::string> classes;
  /// In record order.
  std::vector<ListedObject> all;
  /// Those past the limit.
  std::uint64_t leftOut = 0;
};

Result<Objects> runObjects(const DataRequest& request, const ClassNames& names, const TaskContext& context);

}  // namespace rs
