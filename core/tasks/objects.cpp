#include "core/tasks/objects.h"

#include <cmath>

#include "core/base/key_table.h"

namespace rs {

Result<Objects> runObjects(const DataRequest& request, const ClassNames& names, const TaskContext& context) {
  const auto data = selectRecords(request, {}, context);
  if (!data) return fail(data);
  Objects objects;
  KeyTable classes;
  const auto work = [&](Piece& piece) -> Delivery {
    std::vector<ListedObject> own;
    KeyTable ownClasses;
    Example example;
    piece.forEach([&](const Record& record) {
      example.parse(record.damage == nullptr ? record.payload : Bytes());
      const std::vector<Box> boxes = boxesOf(example, data->readings, names);
      if (boxes.empty()) return;
      const auto size = boxScaleOf({.inPixels = true}, example, data->readings).value_or(std::array{NAN, NAN});
      for (std::uint32_t place = 0; const Box& box : boxes) {
        const float width = std::abs(box.right - box.left);
        const float height = std::abs(box.bottom - box.top);
        own.push_back({record.number, place++, ownClasses.add(box.object.caption()), width * size[1], height * size[0],
                       width * height});
      }
    });
    return [&, own = std::move(own), captions = ownClasses.keys()] {
      for (const ListedObject& object : own) {
        if (objects.all.size() == Objects::kMaxObjects) {
          ++objects.leftOut;
        } else {
          objects.all.emplace_back(object).classNumber = classes.add(captions[object.classNumber]);
        }
      }
    };
  };
  if (const Status read = scan(*data->dataset, data->records, work, context.scanning("Listing objects")); !read)
    return fail(read);
  if (context.stop.stop_requested()) return fail("stopped before every object was listed");
  objects.classes = classes.keys();
  return objects;
}

}  // namespace rs
