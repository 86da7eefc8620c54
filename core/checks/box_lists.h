// The boxes of a record, as they are stored. Stateless.
#pragma once

#include <array>
#include <map>

#include <absl/functional/function_ref.h>

#include "core/example/example.h"

namespace rs {

/// Top, left, bottom, right.
using BoxEdges = std::array<float, 4>;
inline constexpr std::array<std::string_view, 4> kEdges{"ymin", "xmin", "ymax", "xmax"};

/// Whether the last part of the key is `name`.
bool isBoxKey(Bytes key, std::string_view name);
/// `first` is the `xmin` list, or the one list that has all four edges.
void readBoxes(const Example& example, const Feature& first, std::vector<BoxEdges>& boxes);
bool isFraction(float edge);
/// Pixel boxes that are rounded, as COCO's are, may pass the picture's edge by a little. `size` is its height and
/// width.
bool isFairInPixels(const BoxEdges& box, const std::optional<std::array<float, 2>>& size);

/// Of the sound boxes, by their places: those under a pixel wide or high, and those that repeat an earlier one of their
/// class; each with a phrase for why. `scale` gives what makes the edges pixels, and is called only for a small box.
std::map<std::size_t, std::string_view> needlessBoxes(const Example& example, const Feature& first,
                                                      std::span<const BoxEdges> boxes,
                                                      absl::FunctionRef<std::optional<std::array<float, 2>>()> scale);

}  // namespace rs
