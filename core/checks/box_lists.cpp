#include "core/checks/box_lists.h"

#include <algorithm>
#include <cmath>

#include "core/checks/label_map.h"

namespace rs {

bool isBoxKey(Bytes key, std::string_view name) {
  return key.ends_with(name) && (key.size() == name.size() || key[key.size() - name.size() - 1] == '/');
}

void readBoxes(const Example& example, const Feature& first, std::vector<BoxEdges>& boxes) {
  const bool oneList = !isBoxKey(first.key, "xmin");
  boxes.assign(oneList ? first.count / 4 : first.count, {});
  const auto fill = [&](const Feature& list, std::size_t edge) {
    std::size_t place = 0;
    const auto add = [&](auto value, Bytes) {
      const std::size_t box = oneList ? place / 4 : place;
      if (box < boxes.size()) boxes[box][oneList ? place % 4 : edge] = static_cast<float>(value);
      ++place;
    };
    list.forEachFloat(add);
    list.forEachInt(add);
    boxes.resize(std::min(boxes.size(), place));
  };
  if (oneList) return fill(first, 0);

  const Bytes prefix = first.key.substr(0, first.key.size() - 4);
  for (std::size_t edge = 0; edge < 4; ++edge) {
    const auto list = std::ranges::find_if(example.features(), [&](const Feature& each) {
      return each.key.size() == first.key.size() && each.key.ends_with(kEdges[edge]) && each.key.starts_with(prefix);
    });
    fill(list != example.features().end() ? *list : Feature(), edge);
  }
}

bool isFraction(float edge) {
  return edge >= 0 && edge <= 1;
}

bool isFairInPixels(const BoxEdges& box, const std::optional<std::array<float, 2>>& size) {
  constexpr float kSlack = 1;
  return box[0] >= -kSlack && box[1] >= -kSlack && box[0] < box[2] && box[1] < box[3] &&
         std::isfinite(box[2] + box[3]) && (!size || (box[2] <= (*size)[0] + kSlack && box[3] <= (*size)[1] + kSlack));
}

std::map<std::size_t, std::string_view> needlessBoxes(const Example& example, const Feature& first,
                                                      std::span<const BoxEdges> boxes,
                                                      absl::FunctionRef<std::optional<std::array<float, 2>>()> scale) {
  constexpr float kNearlyOne = 0.99F;
  std::map<std::size_t, std::string_view> needless;
  std::optional<std::array<float, 2>> size;
  std::multimap<BoxEdges, std::size_t> earlier;
  const auto ofOneClass = [&](std::size_t one, std::size_t other) {
    return std::ranges::all_of(example.features(), [&](const Feature& each) {
      if (each.count != boxes.size() || &each == &first || !namesLabel(each.key)) return true;
      return each.type == FeatureType::Int64 ? each.ints()[one] == each.ints()[other]
                                             : each.stringAt(one) == each.stringAt(other);
    });
  };
  for (std::size_t place = 0; place < boxes.size(); ++place) {
    const BoxEdges& box = boxes[place];
    const float height = box[2] - box[0];
    const float width = box[3] - box[1];
    if (!(height > 0) || !(width > 0)) continue;
    if (!size && (std::min(height, width) < 0.1F || (std::min(height, width) < 1 && std::max(box[2], box[3]) > 1)))
      size = scale();
    if (size && std::min(height * (*size)[0], width * (*size)[1]) < kNearlyOne)
      needless[place] = "which is under a pixel";
    const auto [begin, end] = earlier.equal_range(box);
    if (std::any_of(begin, end, [&](const auto& same) { return ofOneClass(same.second, place); })) {
      needless[place] = "which is given twice";
    } else if (constexpr int kMaxClasses = 16; std::distance(begin, end) < kMaxClasses) {
      earlier.emplace(box, place);
    }
  }
  return needless;
}

}  // namespace rs
