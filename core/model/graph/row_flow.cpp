#include "core/model/graph/row_flow.h"

namespace rs::rows {

std::optional<Shape> Flow::numbers() const {
  if (!sizes) return std::nullopt;
  Shape values;
  for (const Size& size : *sizes) {
    if (size.kind != Size::Kind::Known) return std::nullopt;
    values.push_back(size.value);
  }
  return values;
}

Flow Flow::reshaped(std::optional<Shape> newShape, int newAxis) const {
  return {.kind = kind, .shape = std::move(newShape), .axis = newAxis, .partition = partition, .target = target};
}

Flow Flow::withRank(std::optional<int> newRank, int newAxis) const {
  // A broken graph may ask for any rank; TensorFlow's own limit is 254.
  const bool known = newRank && *newRank >= 0 && *newRank < 255;
  return reshaped(known ? std::optional(Shape(*newRank, kUnknownSize)) : std::nullopt, newAxis);
}

Flow Flow::ofSizes(std::vector<Size> sizes, bool scalar) {
  const bool counts = totalsIn(sizes) > 0;
  Shape shape = scalar ? Shape() : Shape{std::ssize(sizes)};
  return {.kind = counts ? Kind::Sizes : Kind::Shared, .shape = std::move(shape), .sizes = std::move(sizes)};
}

const Flow& Call::operator[](std::size_t position) const {
  static const Flow absent;
  return position < inputs.size() ? inputs[position] : absent;
}

bool Call::sharedFrom(std::size_t position) const {
  return position >= inputs.size() || std::ranges::all_of(std::span(inputs).subspan(position),
                                                          [](const Flow& each) { return each.is(Flow::Kind::Shared); });
}

std::optional<Shape> Call::axesIn(std::size_t position, std::optional<int> rank) const {
  auto axes = (*this)[position].numbers();
  if (!axes) return std::nullopt;
  for (std::int64_t& axis : *axes) {
    if (axis < 0) axis += rank.value_or(0);
    if (axis < 0 || axis >= rank.value_or(255)) return std::nullopt;
  }
  return axes;
}

}  // namespace rs::rows
