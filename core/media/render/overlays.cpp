#include "core/media/render/overlays.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/media/codecs/decode.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

/// A record's lists that run in parallel for its objects, under one prefix such as "image/object/".
class ObjectLists {
 public:
  ObjectLists(const Example& example, std::string_view prefix, const ClassNames& names) : names_(names) {
    for (const char* name : {"class/text", "class/name", "class/label", "label", "labels", "class", "classes",
                             "category", "category_id", "type", "name"}) {
      const Feature* feature = example.find(std::string(prefix) + name);
      if (feature != nullptr && texts_.empty()) texts_ = feature->strings();
      if (feature != nullptr && ids_.empty()) ids_ = feature->ints();
    }
  }

  [[nodiscard]] ObjectClass classOf(std::size_t index) const {
    ObjectClass object = index < ids_.size() ? classNumbered(ids_[index], names_) : ObjectClass{};
    if (index < texts_.size() && !texts_[index].empty()) object.label = printable(texts_[index], 80);
    return object;
  }

  static ObjectClass classNumbered(std::int64_t id, const ClassNames& names) {
    const auto name = names.find(id);
    return {id, name == names.end() ? std::to_string(id) : printable(name->second, 80)};
  }

 private:
  const ClassNames& names_;
  std::vector<Bytes> texts_;
  std::vector<std::int64_t> ids_;
};

/// "image/object/" for "image/object/bbox/xmin" and "bbox/xmin".
std::string_view prefixBefore(std::string_view key, std::string_view ending) {
  return key.ends_with(ending) ? key.substr(0, key.size() - ending.size()) : key;
}

/// Int lists too: coordinates written as whole pixels must show as out of range, not vanish.
std::vector<float> coordinatesOf(const Feature* feature) {
  if (feature == nullptr) return {};
  std::vector<float> values = feature->floats();
  feature->forEachInt([&](std::int64_t value, Bytes) { values.push_back(static_cast<float>(value)); });
  return values;
}

bool isFraction(float value) {
  return value >= 0 && value <= 1;
}

/// Edges in TensorFlow's order: top, left, bottom, right.
Box boxOfEdges(std::span<const float, 4> edges, ObjectClass object) {
  return {.left = edges[1],
          .top = edges[0],
          .right = edges[3],
          .bottom = edges[2],
          .object = std::move(object),
          .outOfRange = !std::ranges::all_of(edges, isFraction),
          .inverted = edges[0] >= edges[2] || edges[1] >= edges[3]};
}

void addBoxesOfEdgeLists(const Example& example, std::string_view prefix, const ClassNames& names, Overlays& out) {
  std::array<std::vector<float>, 4> edges;
  constexpr std::array<const char*, 4> kEdgeNames{"ymin", "xmin", "ymax", "xmax"};
  for (std::size_t i = 0; i < 4; ++i) edges[i] = coordinatesOf(example.find(std::string(prefix) + kEdgeNames[i]));
  const auto [fewest, most] = std::minmax({edges[0].size(), edges[1].size(), edges[2].size(), edges[3].size()});
  if (fewest != most) {
    out.problems.push_back(
        fmt::format("the box edges under {} have from {} to {} values, so only the first {} are drawn",
                    quoteName(prefix), fewest, most, fewest));
  }
  const ObjectLists objects(example, prefixBefore(prefix, "bbox/"), names);
  for (std::size_t i = 0; i < fewest; ++i)
    out.boxes.push_back(boxOfEdges(std::array{edges[0][i], edges[1][i], edges[2][i], edges[3][i]}, objects.classOf(i)));
}

void addBoxesOfOneList(const Example& example, const Feature& list, const Readings& readings, const ClassNames& names,
                       Overlays& out) {
  const FeatureHint* const hint = readings.hintOf(list.key);
  const BoxFormat format = hint != nullptr ? hint->box.value_or(BoxFormat()) : BoxFormat();
  const auto scale = boxScaleOf(format, example, readings);
  if (!scale || (hint != nullptr && !hint->strangeBoxFormat.empty())) {
    out.problems.push_back(
        fmt::format("{} is not drawn: its format or its picture's size is not known", quoteName(list.key)));
    return;
  }
  const std::vector<float> edges = list.floats();
  if (edges.size() % 4 != 0)
    out.problems.push_back(fmt::format("{} has {} values, not four for each box", quoteName(list.key), edges.size()));
  const ObjectLists objects(example, prefixBefore(list.key, "bbox"), names);
  for (std::size_t i = 0; i < edges.size() / 4; ++i) {
    std::array<float, 4> box = format.edgesOf({edges[i * 4], edges[i * 4 + 1], edges[i * 4 + 2], edges[i * 4 + 3]});
    for (std::size_t edge = 0; edge < 4; ++edge) box[edge] /= (*scale)[edge % 2];
    out.boxes.push_back(boxOfEdges(box, objects.classOf(i)));
  }
}

void addBoxes(const Example& example, const Readings& readings, const ClassNames& names, Overlays& out) {
  for (const Feature& feature : example.features()) {
    if (feature.key == "xmin" || feature.key.ends_with("/xmin")) {
      addBoxesOfEdgeLists(example, prefixBefore(feature.key, "xmin"), names, out);
    } else if (const FeatureHint* hint = readings.hintOf(feature.key);
               feature.key == "bbox" || feature.key.ends_with("/bbox") ||
               (hint != nullptr && hint->box && !feature.key.ends_with("ragged_flat_values"))) {
      addBoxesOfOneList(example, feature, readings, names, out);
    }
  }
}

void addKeypoints(const Example& example, std::string_view prefix, Overlays& out) {
  const auto list = [&](const char* name) { return example.find(std::string(prefix) + name); };
  const std::vector<float> xs = coordinatesOf(list("x"));
  const std::vector<float> ys = coordinatesOf(list("y"));
  const std::vector<float> visible = coordinatesOf(list("visibility"));
  const std::vector<Bytes> labels = list("text") != nullptr ? list("text")->strings() : std::vector<Bytes>();
  if (xs.size() != ys.size()) {
    out.problems.push_back(
        fmt::format("the keypoints under {} have {} x and {} y", quoteName(prefix), xs.size(), ys.size()));
  }
  for (std::size_t i = 0; i < std::min(xs.size(), ys.size()); ++i) {
    out.keypoints.push_back({.x = xs[i],
                             .y = ys[i],
                             .label = i < labels.size() ? printable(labels[i], 80) : "",
                             .visible = i >= visible.size() || visible[i] > 0,
                             .outOfRange = !isFraction(xs[i]) || !isFraction(ys[i])});
  }
}

constexpr std::size_t kMaxRegions = 4096;

/// Gathers the frames of a mask feature into one map of regions.
class MaskBuilder {
 public:
  MaskBuilder(const Example& example, const Feature& feature, const ClassNames& names)
      : objects_(example, feature.key.substr(0, feature.key.rfind('/') + 1), names), names_(names) {
    mask_.key = feature.key;
    const Words words = wordsOf(feature.key);
    mask_.instances = feature.type == FeatureType::Binary && feature.count > 1;
    mask_.instances |= hasAnyWord(words, {"object", "objects"}) && hasAnyWord(words, {"mask", "masks"});
    numbersObjects_ = hasAnyWord(words, {"instance", "instances"});
  }

  Status add(const Decoded& decoded) {
    const Geometry geometry = *decoded.geometry();
    if (mask_.regions.empty()) {
      mask_.width = geometry.width;
      mask_.height = geometry.height;
      mask_.regions.resize(geometry.width * geometry.height);
    }
    if (geometry.width != mask_.width || geometry.height != mask_.height) return fail("its masks differ in size");
    mask_.instances |= geometry.frames > 1;
    mask_.classIds = !mask_.instances && !numbersObjects_ && geometry.channels < 3 && !isFloating(decoded.array.dtype);
    for (std::size_t frame = 0; frame < geometry.frames; ++frame) {
      if (mask_.instances) addRegion(objects_.classOf(mask_.legend.size()));
      for (std::size_t pixel = 0; pixel < mask_.regions.size(); ++pixel) {
        const std::int64_t value = valueAt(decoded.array, geometry, frame, pixel);
        if (value == 0) continue;
        const std::size_t region = mask_.instances ? mask_.legend.size() : regionOfValue(value, geometry.channels >= 3);
        if (region > kMaxRegions) return fail("it has more than {} different regions", grouped(kMaxRegions));
        mask_.regions[pixel] = region;
        ++mask_.legend[region - 1].pixels;
      }
    }
    return {};
  }

  Mask take() {
    if (!mask_.instances) std::ranges::sort(mask_.legend, {}, [](const LegendEntry& entry) { return entry.object.id; });
    return std::move(mask_);
  }

 private:
  /// A colour is packed into one number.
  static std::int64_t valueAt(const Array& array, const Geometry& geometry, std::size_t frame, std::size_t pixel) {
    std::int64_t value = 0;
    for (std::size_t channel = 0; channel < (geometry.channels >= 3 ? 3 : 1); ++channel) {
      const double number = array.number(geometry.indexOf(frame, 0, pixel, channel));
      value = value * 256 + (std::abs(number) < 1e12 ? std::llround(number) : 0);
    }
    return value;
  }

  void addRegion(ObjectClass object) {
    mask_.legend.push_back({static_cast<std::uint16_t>(mask_.legend.size() + 1), std::move(object)});
  }

  std::size_t regionOfValue(std::int64_t value, bool colour) {
    const auto [entry, isNew] = regionOfValue_.try_emplace(value, mask_.legend.size() + 1);
    if (!isNew) return entry->second;
    if (colour) {
      addRegion({value, fmt::format("#{:06x}", value)});
    } else {
      addRegion(numbersObjects_ ? ObjectClass{value, std::to_string(value)}
                                : ObjectLists::classNumbered(value, names_));
    }
    return entry->second;
  }

  ObjectLists objects_;
  const ClassNames& names_;
  bool numbersObjects_ = false;
  std::map<std::int64_t, std::size_t> regionOfValue_;
  Mask mask_;
};

void addMask(const Example& example, const Feature& feature, const Readings& readings, const ClassNames& names,
             Overlays& out) {
  const Reading first = readings.read(example, feature);
  if (first.display != Display::Picture || !first.geometry()) return;
  MaskBuilder builder(example, feature, names);
  for (std::size_t index = 0; index < (feature.type == FeatureType::Binary ? feature.count : 1); ++index) {
    const auto decoded = decode(feature, index, readings.read(example, feature, index), {.paletteIndices = true});
    const Status added = !decoded               ? fail(decoded)
                         : !decoded->geometry() ? fail("it is no picture")
                                                : builder.add(*decoded);
    if (!added) {
      out.problems.push_back(fmt::format("{} is not drawn: {}", quoteName(feature.key), added.error().message));
      return;
    }
  }
  out.masks.push_back(builder.take());
}

}  // namespace

std::optional<std::array<float, 2>> boxScaleOf(const BoxFormat& format, const Example& example,
                                               const Readings& readings) {
  if (!format.inPixels) return {{1, 1}};
  const Feature* const picture = readings.mainPicture(example);
  const auto geometry = picture != nullptr ? readings.read(example, *picture).geometry() : std::nullopt;
  if (!geometry) return std::nullopt;
  return {{static_cast<float>(geometry->height), static_cast<float>(geometry->width)}};
}

std::vector<Box> boxesOf(const Example& example, const Readings& readings, const ClassNames& names) {
  Overlays overlays;
  addBoxes(example, readings, names, overlays);
  return std::move(overlays.boxes);
}

Overlays overlaysOf(const Example& example, const Feature& picture, const Readings& readings, const ClassNames& names) {
  Overlays overlays;
  if (namesMask(wordsOf(picture.key))) return overlays;
  addBoxes(example, readings, names, overlays);
  for (const Feature& feature : example.features()) {
    const Words words = wordsOf(feature.key);
    if (feature.key.ends_with("/x") && hasAnyWord(words, {"keypoint", "keypoints", "landmark", "landmarks"})) {
      addKeypoints(example, prefixBefore(feature.key, "x"), overlays);
    } else if (feature.count != 0 && namesMask(words)) {
      addMask(example, feature, readings, names, overlays);
    }
  }
  return overlays;
}

std::vector<Mask> classMasksOf(const Example& example, const Readings& readings) {
  const Feature* const picture = readings.mainPicture(example);
  std::vector<Mask> masks = picture != nullptr ? overlaysOf(example, *picture, readings).masks : std::vector<Mask>();
  std::erase_if(masks, [](const Mask& mask) { return !mask.classIds; });
  return masks;
}

}  // namespace rs
