#include "core/spec/value_op.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/spec/spec.h"

namespace rs {
namespace {

/// Counts from the end if negative.
std::optional<std::size_t> axisOf(std::int64_t axis, std::size_t rank) {
  if (axis < 0) axis += static_cast<std::int64_t>(rank);
  return axis >= 0 && std::cmp_less(axis, rank) ? std::optional<std::size_t>(axis) : std::nullopt;
}

std::string reshapeTo(const Shape& target, Shape& shape) {
  Shape known = target;
  const auto open = std::erase(known, kUnknownSize);
  const auto elements = elementCount(shape);
  const std::uint64_t wanted = elementCount(known).value_or(UINT64_MAX);
  if (elements && (open == 0 ? *elements != wanted : wanted != 0 && *elements % wanted != 0)) {
    return fmt::format("{}, and the shape {} takes {}{}", counted(*elements, "value"), shapeText(target),
                       open != 0 ? "a multiple of " : "", grouped(wanted));
  }
  shape = target;
  if (elements && open == 1 && wanted != 0)
    *std::ranges::find(shape, kUnknownSize) = static_cast<std::int64_t>(*elements / wanted);
  return {};
}

std::string ensureShape(const Shape& wanted, Shape& shape) {
  const auto agree = [](std::int64_t one, std::int64_t other) { return one == other || one < 0 || other < 0; };
  if (!std::ranges::equal(shape, wanted, agree))
    return fmt::format("the shape {}, and ensure_shape wants {}", shapeCode(shape), shapeCode(wanted));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = std::max(shape[axis], wanted[axis]);
  return {};
}

std::string dropAxes(const Shape& axes, bool onlyOfSizeOne, Shape& shape) {
  constexpr std::int64_t kDropped = -2;
  Shape left = shape;
  for (const std::int64_t each : axes) {
    const auto axis = axisOf(each, shape.size());
    if (!axis) return fmt::format("the shape {}, which has no axis {}", shapeCode(shape), each);
    if (onlyOfSizeOne && shape[*axis] != 1 && shape[*axis] != kUnknownSize)
      return fmt::format("the shape {}, whose axis {} cannot be squeezed", shapeCode(shape), each);
    left[*axis] = kDropped;
  }
  std::erase(left, onlyOfSizeOne && axes.empty() ? 1 : kDropped);
  shape = std::move(left);
  return {};
}

}  // namespace

std::string applyToShape(const ValueOp& op, Shape& shape) {
  using enum ValueOp::Kind;
  switch (op.kind) {
    case Reshape: return reshapeTo(op.sizes, shape);
    case EnsureShape: return ensureShape(op.sizes, shape);
    case Squeeze:
    case Reduce: return dropAxes(op.sizes, op.kind == Squeeze, shape);
    case ExpandDims: {
      const auto axis = axisOf(op.sizes[0], shape.size() + 1);
      if (!axis) return fmt::format("the shape {}, which has no axis {}", shapeCode(shape), op.sizes[0]);
      shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(*axis), 1);
      return {};
    }
    case Index: {
      const auto axis = axisOf(op.sizes[0], shape.size());
      if (axis && shape[*axis] != kUnknownSize && !axisOf(op.sizes[1], shape[*axis]))
        return fmt::format("the shape {}, which has no index {} on axis {}", shapeCode(shape), op.sizes[1], *axis);
      return dropAxes({op.sizes[0]}, false, shape);
    }
    case Resize:
      if (shape.size() != 4 || std::ranges::count(std::span(shape).subspan(1), 0) != 0)
        return fmt::format("the shape {}, and resizing needs a batch of images that are not empty", shapeCode(shape));
      std::ranges::copy(op.sizes, shape.begin() + 1);
      return {};
    case PadTo:
      if (shape.size() == 1 && shape[0] > op.sizes.back())
        return fmt::format("{}, and its dense form has room for {}", counted(shape[0], "value"), op.sizes.back());
      shape = op.sizes;
      return {};
    default: return {};
  }
}

}  // namespace rs
