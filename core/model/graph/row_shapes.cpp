// The rules for ops that compute shapes, or that move elements about.
#include <algorithm>

#include "core/model/graph/row_flow.h"

namespace rs::rows {
namespace {

/// The elements of an integer scalar or vector, as far as they are known.
std::optional<std::vector<Size>> elementsOf(const Flow& flow) {
  constexpr std::uint64_t kMaxElements = 64;
  if (flow.sizes || !flow.is(Shared) || !flow.shape || flow.shape->size() > 1) return flow.sizes;
  const std::uint64_t count = elementCount(*flow.shape).value_or(UINT64_MAX);
  return count <= kMaxElements ? std::optional(std::vector<Size>(count)) : std::nullopt;
}

std::optional<std::vector<Size>> sizesOf(const Flow& flow) {
  if (!flow.shape || !(flow.is(Rows) || flow.is(Positions) || flow.is(Shared))) return std::nullopt;
  std::vector<Size> sizes;
  for (const std::int64_t size : *flow.shape) {
    const bool counts = !flow.is(Shared) && std::ssize(sizes) == flow.axis;
    sizes.push_back(counts ? Size{Size::Kind::Total, flow.partition} : size < 0 ? Size() : Size::known(size));
  }
  return sizes;
}

Flow productOf(const std::vector<Size>& factors, bool scalar) {
  Size product{Size::Kind::Known, 1};
  for (const Size& factor : factors) {
    const bool known = product.kind == Size::Kind::Known && factor.kind == Size::Kind::Known;
    if (factor.kind == Size::Kind::Total) {
      if (product.kind == Size::Kind::Total || factor.value != kEven) return {};
      product = factor;
    } else if (product.kind != Size::Kind::Total &&
               (!known || __builtin_mul_overflow(product.value, factor.value, &product.value))) {
      product = {};
    }
  }
  return Flow::ofSizes({product}, scalar);
}

/// The elements from `begin` up to `end`, which count from the back if negative.
Flow sizesBetween(const std::vector<Size>& all, std::int64_t begin, std::int64_t end, bool scalar) {
  const auto at = [&](std::int64_t index) {
    return std::clamp<std::int64_t>(index < 0 ? index + std::ssize(all) : index, 0, std::ssize(all));
  };
  if (scalar) return at(begin) < std::ssize(all) ? Flow::ofSizes({all[at(begin)]}, true) : Flow();
  return Flow::ofSizes({all.begin() + at(begin), all.begin() + std::max(at(begin), at(end))}, false);
}

Flow joinedSizes(std::span<const Flow> parts) {
  constexpr std::size_t kMaxJoined = 256;
  std::vector<Size> all;
  for (const Flow& part : parts) {
    const auto elements = elementsOf(part);
    if (!elements || all.size() > kMaxJoined) return {};
    all.insert(all.end(), elements->begin(), elements->end());
  }
  return Flow::ofSizes(std::move(all), false);
}

/// Arithmetic on the elements of a shape, whose first input has `sizes`.
Flow computedSizes(const Call& call) {
  const Node& node = call.node;
  const std::vector<Size>& sizes = *call[0].sizes;
  const auto first = call[1].numbers();
  const auto second = call[2].numbers();
  const bool bounded = first && second && first->size() == 1 && second->size() == 1;
  if (node.op == "Cast")
    return isFloating(dtypeNumbered(node.attribute("DstT").type()).value_or(DType::Float32)) ? Flow() : call[0];
  if (node.op == "Prod" && first && first->size() == 1) return productOf(sizes, !node.attribute("keep_dims").b());
  if (node.op == "Reshape" && first && first->size() <= 1) return Flow::ofSizes(sizes, first->empty());
  if (node.op == "ExpandDims" && call[0].rank() == 0) return Flow::ofSizes(sizes, false);
  if (node.op == "Slice" && bounded && first->front() >= 0 && first->front() <= std::ssize(sizes)) {
    const std::int64_t count = second->front() < 0 ? INT32_MAX : std::min<std::int64_t>(second->front(), INT32_MAX);
    return sizesBetween(sizes, first->front(), first->front() + count, false);
  }
  if (node.op == "StridedSlice" && bounded && call[3].numbers() == Shape{1} &&
      node.attribute("ellipsis_mask").i() == 0 && node.attribute("new_axis_mask").i() == 0) {
    return sizesBetween(sizes, node.attribute("begin_mask").i() != 0 ? 0 : first->front(),
                        node.attribute("end_mask").i() != 0 ? INT32_MAX : second->front(),
                        node.attribute("shrink_axis_mask").i() != 0);
  }
  if (node.is({"Gather", "GatherV2"}) && first) {
    std::vector<Size> picked;
    for (const std::int64_t index : *first) {
      if (index < 0 || index >= std::ssize(sizes)) return {};
      picked.push_back(sizes[index]);
    }
    return Flow::ofSizes(std::move(picked), call[1].rank() == 0);
  }
  return {};
}

Flow scalarArithmetic(const Call& call) {
  const auto left = elementsOf(call[0]);
  const auto right = elementsOf(call[1]);
  if (!left || !right || call[0].rank() != 0 || call[1].rank() != 0) return {};
  if (call.node.op == "Mul") return productOf({left->front(), right->front()}, true);
  const auto isSmall = [](const Size& size) {
    return size.kind == Size::Kind::Known && size.value == int32_t(size.value);
  };
  if (!isSmall(left->front()) || !isSmall(right->front())) return {};
  const std::int64_t sign = call.node.op == "Sub" ? -1 : 1;
  return Flow::ofSizes({{Size::Kind::Known, left->front().value + sign * right->front().value}}, true);
}

Shape knownShape(const std::vector<Size>& sizes) {
  Shape shape;
  for (const Size& size : sizes) shape.push_back(size.kind == Size::Kind::Known && size.value >= 0 ? size.value : -1);
  return shape;
}

/// A new tensor of these sizes, whose elements do not depend on their position.
Flow filledTo(const Flow& wanted) {
  if (!wanted.is(Sizes) || totalsIn(*wanted.sizes) != 1) return {};
  const auto total = std::ranges::find(*wanted.sizes, Size::Kind::Total, &Size::kind);
  return {.kind = Rows,
          .shape = knownShape(*wanted.sizes),
          .axis = static_cast<int>(total - wanted.sizes->begin()),
          .partition = static_cast<Partition>(total->value)};
}

/// Each record's elements must lie together, before and after.
Flow reshapedTo(const Flow& input, const Flow& wanted) {
  auto sizes = elementsOf(wanted);
  if (!sizes || !(input.is(Rows) || input.is(Positions))) return {};
  const bool column =
      input.shape && !input.shape->empty() && elementCount({input.shape->begin() + 1, input.shape->end()}) == 1U;
  // Where the rows account for every element, an open size beside them is 1.
  if (column && wanted.is(Sizes)) std::ranges::replace(*sizes, Size::known(-1), Size::known(1));
  for (int axis = 0; axis < input.axis; ++axis) {
    if (input.rank() <= axis || (*input.shape)[axis] != 1) return {};
  }
  const auto rows = std::ranges::find_if(*sizes, [](const Size& size) { return !size.is(1); });
  if (rows == sizes->end() || !(rows->is(-1) || *rows == Size{Size::Kind::Total, input.partition})) return {};
  if (totalsIn({rows + 1, sizes->end()}) > 0) return {};
  // An uneven partition, or a column of positions, survives only while each slice is one element.
  if (input.partition != kEven || input.is(Positions)) {
    if (!column || !std::all_of(rows + 1, sizes->end(), [](const Size& size) { return size.is(1); })) return {};
  }
  return input.reshaped(knownShape(*sizes), static_cast<int>(rows - sizes->begin()));
}

Flow withAxisAdded(const Flow& input, std::int64_t axis, std::int64_t size) {
  if (axis < 0 && input.shape) axis += *input.rank() + 1;
  if (!input.is(Rows) || axis < 0 || axis > input.rank().value_or(255)) return {};
  Flow result = input.reshaped(input.shape, input.axis + (axis <= input.axis ? 1 : 0));
  if (result.shape) result.shape->insert(result.shape->begin() + axis, size);
  return result;
}

/// With no axes named, which ones go depends on the size of the batch.
Flow withoutAxes(const Flow& input, Shape axes) {
  const bool column = input.is(Positions) && input.rank() == 2 && (*input.shape)[1] == 1;
  if (!(input.is(Rows) || column) || axes.empty()) return {};
  int before = 0;
  for (std::int64_t& axis : axes) {
    if (axis < 0) axis += input.rank().value_or(0);
    if (axis < 0 || axis == input.axis) return {};
    before += axis < input.axis ? 1 : 0;
  }
  return input.withRank(input.rankPlus(-static_cast<int>(axes.size())), input.axis - before);
}

bool allAlike(std::span<const Flow> parts) {
  return !parts.empty() && std::ranges::all_of(parts, [&](const Flow& part) {
    return part.is(Rows) && part.axis == parts[0].axis && part.partition == parts[0].partition;
  });
}

Flow stridedSlice(const Call& call) {
  const Flow& input = call[0];
  const auto strides = call[3].numbers();
  if (!strides || strides->empty() || strides->size() > 32 || !call.sharedFrom(1)) return {};
  const auto has = [&](const char* mask, std::size_t entry) {
    return (call.node.attribute(mask).i() >> entry & 1) != 0;
  };
  if (has("ellipsis_mask", 0)) {
    int consumed = 0;
    for (std::size_t entry = 1; entry < strides->size(); ++entry) consumed += has("new_axis_mask", entry) ? 0 : 1;
    return input.is(Rows) && input.rank() > consumed + input.axis ? input.withRank(std::nullopt, input.axis) : Flow();
  }
  if (!input.is(Rows) && !input.is(Positions)) return {};
  // The axes before that of the rows may be cut at will, as when the last step of a sequence is taken.
  const auto entry = static_cast<std::size_t>(input.axis);
  int axis = input.axis;
  for (std::size_t before = 0; before < std::min(entry, strides->size()); ++before) {
    if (has("ellipsis_mask", before) || has("new_axis_mask", before)) return {};
    axis -= has("shrink_axis_mask", before) ? 1 : 0;
  }
  if (entry < strides->size() &&
      (!has("begin_mask", entry) || !has("end_mask", entry) || has("shrink_axis_mask", entry) ||
       has("new_axis_mask", entry) || has("ellipsis_mask", entry) || (*strides)[entry] != 1))
    return {};
  if (input.is(Rows)) return input.withRank(std::nullopt, axis);
  // One column of a sparse tensor's indices.
  const auto begin = call[1].numbers();
  if (!input.is(Positions) || !begin || begin->size() != 2 || !has("shrink_axis_mask", 1) || (*begin)[1] < 0) return {};
  Flow column = input.withRank(1, 0);
  if ((*begin)[1] > 0) column.kind = Rows;
  return column;
}

Flow slice(const Call& call) {
  const Flow& input = call[0];
  const auto begin = elementsOf(call[1]);
  const auto sizes = elementsOf(call[2]);
  if (!input.is(Rows) || input.axis != 0 || !begin || !sizes || begin->empty() || sizes->empty()) return {};
  const bool whole = sizes->front().is(-1) || (input.partition == kEven && sizes->front() == kBatchSize);
  const bool restShared = totalsIn({sizes->begin() + 1, sizes->end()}) == 0;
  return whole && restShared && call[1].is(Shared) && begin->front().is(0) ? input.withRank(input.rank(), 0) : Flow();
}

/// Repeats a shared row for each record, or each record's own values along other axes.
Flow tiled(const Call& call) {
  const Flow& input = call[0];
  if (input.is(Shared)) {
    const Flow result = filledTo(call[1]);
    const bool oneRow = result.is(Rows) && input.rank() == result.rank() && (*input.shape)[result.axis] == 1;
    return oneRow ? result.resized() : Flow();
  }
  const auto times = elementsOf(call[1]);
  const bool kept =
      input.is(Rows) && call[1].is(Shared) && times && input.axis < std::ssize(*times) && (*times)[input.axis].is(1);
  return kept ? input.resized() : Flow();
}

Flow broadcastTo(const Call& call) {
  const Flow& input = call[0];
  const Flow result = filledTo(call[1]);
  if (!result.is(Rows) || !input.shape) return {};
  const int axis = result.axis - (*result.rank() - *input.rank());
  if (input.is(Shared)) return axis < 0 || (*input.shape)[axis] == 1 ? result : Flow();
  return input.is(Rows) && input.axis == axis && input.partition == result.partition ? result : Flow();
}

Flow transposed(const Call& call) {
  const auto order = call[1].numbers();
  if (!order || !call[0].is(Rows)) return {};
  const auto axis = std::ranges::find(*order, call[0].axis);
  return axis == order->end()
             ? Flow()
             : call[0].withRank(static_cast<int>(order->size()), static_cast<int>(axis - order->begin()));
}

Flow gathered(const Call& call) {
  const Flow& values = call[0];
  const Flow& indices = call[1];
  const auto axes = call.node.op == "GatherV2" ? call.axesIn(2, values.rank()) : Shape{0};
  if (!axes || axes->size() != 1) return {};
  const auto axis = static_cast<int>(axes->front());
  const auto rank = values.shape && indices.shape ? std::optional(*values.rank() + *indices.rank() - 1) : std::nullopt;
  if (call.node.attribute("batch_dims").i() != 0) {
    const bool paired = call.node.attribute("batch_dims").i() > 0 && values.isBatch() && indices.isBatch();
    return paired ? values.withRank(std::nullopt, 0) : Flow();
  }
  if (values.is(Shared) && indices.is(Rows)) return indices.withRank(rank, axis + indices.axis);
  if (values.is(Rows) && indices.is(Shared) && axis > values.axis) return values.withRank(rank, values.axis);
  if (axis != 0) return {};
  if (values.is(Shared) && indices.is(UniqueValues)) return indices.withRank(rank, 0);
  if (values.isBatch() && indices.is(Counter)) return {.kind = OneRecord};
  if (!indices.is(Positions) || indices.rank() != 1 || !(values.is(Rows) || values.is(Positions)) || values.axis != 0 ||
      indices.target != values.partition)
    return {};
  Flow result = values.reshaped(values.shape, 0);
  result.partition = indices.partition;
  return result;
}

}  // namespace

std::optional<Flow> throughShapeOp(const Call& call) {
  const Node& node = call.node;
  const Flow& input = call[0];
  const std::span<const Flow> allButLast(call.inputs.data(), call.inputs.empty() ? 0 : call.inputs.size() - 1);

  if (node.is({"Shape", "Size", "Rank"})) {
    const auto sizes = sizesOf(input);
    if (!sizes) return Flow();
    if (node.op == "Rank") return Flow::ofSizes({{Size::Kind::Known, std::ssize(*sizes)}}, true);
    return node.op == "Shape" ? Flow::ofSizes(*sizes, false) : productOf(*sizes, true);
  }
  if (node.is({"Add", "AddV2", "Sub", "Mul"})) {
    const Flow result = scalarArithmetic(call);
    return result.is(Mixed) ? std::nullopt : std::optional(result);
  }
  if (node.op == "Pack") {
    if (allAlike(call.inputs)) return withAxisAdded(input, node.attribute("axis").i(), std::ssize(call.inputs));
    const bool scalars = std::ranges::all_of(call.inputs, [](const Flow& each) { return each.rank() == 0; });
    return scalars ? joinedSizes(call.inputs) : Flow();
  }
  if (node.op == "ConcatV2") {
    if (!allAlike(allButLast)) return joinedSizes(allButLast);
    const auto axes = call.axesIn(allButLast.size(), input.rank());
    return axes && *axes != Shape{input.axis} ? input.resized() : Flow();
  }
  if (node.is({"Fill", "RandomUniform", "RandomStandardNormal", "TruncatedNormal"}))
    return call.sharedFrom(1) ? filledTo(input) : Flow();
  if (node.op == "Tile") return tiled(call);
  if (node.op == "BroadcastTo") return broadcastTo(call);
  const bool picksSizes = node.is({"Prod", "Reshape", "ExpandDims", "Slice", "StridedSlice", "Gather", "GatherV2"});
  if (input.sizes && input.rank() <= 1 && (picksSizes || node.op == "Cast") && call.sharedFrom(1))
    return computedSizes(call);

  if (node.op == "Cast" && input.is(Positions)) {
    const auto type = dtypeNumbered(node.attribute("DstT").type());
    return type == DType::Int32 || type == DType::Int64 ? input.reshaped(input.shape, 0) : Flow();
  }
  if (node.op == "Reshape") {
    Flow result = reshapedTo(input, call[1]);
    result.records = input.records;
    return result;
  }
  if (node.op == "ExpandDims") {
    const auto axis = call[1].numbers();
    return axis && axis->size() == 1 ? withAxisAdded(input, axis->front(), 1) : Flow();
  }
  if (node.op == "Squeeze") {
    const auto& axes = node.attribute("squeeze_dims").list().i();
    Flow result = withoutAxes(input, {axes.begin(), axes.end()});
    result.records = input.records;
    return result;
  }
  if (node.op == "Unpack") return input.is(Rows) ? withoutAxes(input, {node.attribute("axis").i()}) : Flow();
  if (node.is({"Split", "SplitV"})) {
    const Flow& whole = call[node.op == "Split" ? 1 : 0];
    const auto axes = call.axesIn(node.op == "Split" ? 0 : 2, whole.rank());
    const bool kept =
        whole.is(Rows) && axes && *axes != Shape{whole.axis} && call.sharedFrom(node.op == "Split" ? 2 : 1);
    return kept ? whole.resized() : Flow();
  }
  if (node.is({"Pad", "PadV2", "MirrorPad"})) {
    const auto amounts = call[1].numbers();
    const bool kept = input.isBatch() && call.sharedFrom(1) && amounts && amounts->size() >= 2 && (*amounts)[0] == 0 &&
                      (*amounts)[1] == 0;
    return kept ? input.withRank(input.rank(), 0) : Flow();
  }
  if (node.op == "StridedSlice") return stridedSlice(call);
  if (node.op == "Slice") return slice(call);
  if (node.op == "Transpose") return transposed(call);
  if (node.is({"Gather", "GatherV2", "ResourceGather"})) return gathered(call);
  return std::nullopt;
}

}  // namespace rs::rows
