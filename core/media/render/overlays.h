// The boxes, masks and keypoints that a record has for its picture. Stateless; decodes masks, so not for the UI thread.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/example/example.h"
#include "core/media/infer/readings.h"

namespace rs {

using ClassNames = std::map<std::int64_t, std::string>;

struct ObjectClass {
  std::optional<std::int64_t> id;
  /// Printable: the class's name, or else its number, or else empty.
  std::string label;

  /// "dog (2)".
  [[nodiscard]] std::string caption() const {
    return id && label != std::to_string(*id) ? fmt::format("{} ({})", label, *id) : label;
  }
};

/// Never clipped: fractions of the picture's width and height.
struct Box {
  float left = 0, top = 0, right = 0, bottom = 0;
  ObjectClass object;
  /// An edge is outside 0…1, or is not a number.
  bool outOfRange = false;
  /// A minimum is not below its maximum.
  bool inverted = false;
  /// The user is looking at one of its values.
  bool chosen = false;
};

/// In fractions of the picture's width and height.
struct Keypoint {
  float x = 0, y = 0;
  std::string label;
  bool visible = true;
  bool outOfRange = false;
};

struct LegendEntry {
  /// What `Mask::regions` has for it, from 1.
  std::uint16_t region = 0;
  ObjectClass object;
  std::uint64_t pixels = 0;
};

/// All instances of one feature, later ones on top, or one map of classes. Stretch it over the picture.
struct Mask {
  std::string key;
  bool instances = false;
  /// Whether each pixel's value is the id of a class, and no colour or number of an object.
  bool classIds = false;
  std::size_t width = 0, height = 0;
  /// One for each pixel, row after row; 0 is the background.
  std::vector<std::uint16_t> regions;
  std::vector<LegendEntry> legend;
};

/// The value that a mask usually has where its pixels are to be ignored.
inline constexpr std::int64_t kIgnoredClass = 255;

struct Overlays {
  std::vector<Box> boxes;
  std::vector<Mask> masks;
  std::vector<Keypoint> keypoints;
  /// Sentences on what could not be drawn, such as lists of uneven length.
  std::vector<std::string> problems;

  [[nodiscard]] bool empty() const { return boxes.empty() && masks.empty() && keypoints.empty(); }
};

/// Empty if `picture` is itself a mask. A name in the record comes before one in `names`.
Overlays overlaysOf(const Example& example, const Feature& picture, const Readings& readings,
                    const ClassNames& names = {});

/// The masks of class ids that are drawn over the record's main picture.
std::vector<Mask> classMasksOf(const Example& example, const Readings& readings);

/// Only the boxes, which is cheap enough for every thumbnail.
std::vector<Box> boxesOf(const Example& example, const Readings& readings, const ClassNames& names = {});

/// What the edges of a box are divided by to make fractions: the height and width of the record's main picture if the
/// format is in pixels. Nothing if it then has no picture.
std::optional<std::array<float, 2>> boxScaleOf(const BoxFormat& format, const Example& example,
                                               const Readings& readings);

}  // namespace rs
