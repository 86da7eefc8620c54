#include <cmath>

#include "core/checks/box_lists.h"
#include "core/media/infer/feature_traits.h"
#include "core/media/render/overlays.h"
#include "core/repair/mends.h"

namespace rs {
namespace {

using PictureSize = std::array<float, 2>;

/// The picture's own, or else what the record states.
std::optional<PictureSize> sizeForBoxes(const Example& example, const Readings& readings) {
  if (const auto size = boxScaleOf({.inPixels = true}, example, readings)) return size;
  const auto stated = [&](const std::string& name) {
    const Feature* feature =
        example.find("image/" + name) != nullptr ? example.find("image/" + name) : example.find(name);
    return feature != nullptr ? static_cast<float>(feature->onlyInt().value_or(0)) : 0;
  };
  const PictureSize size{stated("height"), stated("width")};
  return size[0] > 0 && size[1] > 0 ? std::optional(size) : std::nullopt;
}

/// A box with an edge past 2 is in pixels. An axis whose edges are fractions, or a fraction beside the one edge that is
/// not, has been divided already.
bool divideBySize(BoxEdges& box, const std::optional<PictureSize>& size) {
  if (std::ranges::max(box) <= 2) return true;
  if (!size) return false;
  const bool isAlone = std::ranges::count_if(box, [](float edge) { return edge > 1; }) == 1;
  const BoxEdges before = box;
  for (std::size_t edge = 0; edge < 4; ++edge) {
    const float other = before[(edge + 2) % 4];
    if (before[edge] > 1 || (other > 1 && (!isAlone || before[edge] == 1))) box[edge] /= (*size)[edge % 2];
    // An edge that would then cross its partner was no pixel, and is left to be clipped.
    if (isAlone && edge >= 2 && box[edge] <= other) box[edge] = before[edge];
  }
  return true;
}

class BoxMend {
 public:
  BoxMend(const std::string& key, Readings readings, std::span<const Example> samples)
      : readings_(std::move(readings)) {
    const bool isEdge = std::ranges::any_of(kEdges, [&](std::string_view edge) { return isBoxKey(key, edge); });
    for (const std::string_view edge : kEdges)
      keys_.push_back(isEdge ? key.substr(0, key.size() - 4).append(edge) : key);
    if (const FeatureHint* hint = readings_.hintOf(key)) format_ = hint->box.value_or(BoxFormat());
    lists_ = objectListsBeside(keys_[1], samples);
    if (!isEdge) std::ranges::find(lists_, key, &ParallelList::key)->stride = 4;
    for (const std::string& edge : keys_) {
      if (std::ranges::count(lists_, edge, &ParallelList::key) == 0) lists_.push_back({edge});
    }
  }

  bool operator()(Draft& draft) const {
    const Feature* first = draft.example().find(keys_[1]);
    if (first == nullptr) return false;
    std::vector<BoxEdges> stored;
    readBoxes(draft.example(), *first, stored);
    const auto size = sizeForBoxes(draft.example(), readings_);
    if (format_.inPixels && !size) return false;
    std::vector<bool> kept;
    std::vector<BoxEdges> mended;
    for (BoxEdges& numbers : stored) {
      const BoxEdges before = format_.edgesOf(numbers);
      BoxEdges box = before;
      if (!format_.inPixels && !divideBySize(box, size)) return false;
      const PictureSize limit = format_.inPixels ? *size : PictureSize{1, 1};
      for (std::size_t axis = 0; axis < 2 && !(format_.inPixels && isFairInPixels(before, size)); ++axis) {
        if (box[axis] > box[axis + 2]) std::swap(box[axis], box[axis + 2]);
        for (const std::size_t edge : {axis, axis + 2}) box[edge] = std::clamp(box[edge], 0.0F, limit[axis]);
      }
      kept.push_back(box[0] < box[2] && box[1] < box[3]);
      if (box != before && kept.back()) numbers = asStored(box);
      mended.push_back(box);
    }
    const auto scale = format_.inPixels ? PictureSize{1, 1} : size;
    for (const auto& [box, fault] : needlessBoxes(draft.example(), *first, mended, [&] { return scale; }))
      kept[box] = false;
    return store(draft, stored) && (std::ranges::count(kept, false) == 0 || draft.keepObjects(lists_, kept));
  }

 private:
  [[nodiscard]] BoxEdges asStored(BoxEdges box) const {
    if (format_.xFirst) box = {box[1], box[0], box[3], box[2]};
    return format_.extent ? BoxEdges{box[0], box[1], box[2] - box[0], box[3] - box[1]} : box;
  }

  bool store(Draft& draft, std::span<const BoxEdges> boxes) const {
    const bool oneList = keys_[0] == keys_[1];
    for (std::size_t list = 0; list < (oneList ? 1 : 4); ++list) {
      Values values;
      for (const BoxEdges& box : boxes)
        values.insert(values.end(), box.begin() + list, oneList ? box.end() : box.begin() + list + 1);
      const Feature* feature = draft.example().find(keys_[list]);
      const auto cast = feature != nullptr && feature->count == values.size() ? castValues(values, feature->type, true)
                                                                              : std::nullopt;
      if (!cast) return false;
      draft.set(keys_[list], *cast);
    }
    return true;
  }

  Readings readings_;
  /// For each edge.
  std::vector<std::string> keys_;
  BoxFormat format_;
  std::vector<ParallelList> lists_;
};

}  // namespace

Mend boxMend(const std::string& key, const Readings& readings, std::span<const Example> samples) {
  return BoxMend(key, readings, samples);
}

}  // namespace rs
