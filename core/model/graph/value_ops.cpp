#include "core/model/graph/value_ops.h"

#include <algorithm>
#include <array>

#include "core/model/graph/op_kinds.h"

namespace rs {
namespace {

using OpKind = ValueOp::Kind;

/// A graph leaves out the attributes that have their default.
std::int64_t intSetting(const Node& node, const std::string& key, std::int64_t otherwise) {
  return node.attribute(key).has_i() ? std::clamp<std::int64_t>(node.attribute(key).i(), INT32_MIN, INT32_MAX)
                                     : otherwise;
}

std::optional<ValueOp> imageDecoderOf(const Graph& graph, const Node& node) {
  constexpr std::array kOps{"DecodeImage", "DecodeJpeg", "DecodeAndCropJpeg", "DecodePng", "DecodeGif", "DecodeBmp"};
  const auto* found = std::ranges::find(kOps, node.op);
  if (found == kOps.end()) return std::nullopt;
  const tf::Attribute& expands = node.attribute("expand_animations");
  ValueOp op{.kind = OpKind::Image,
             .dtype = dtypeNumbered(node.attribute("dtype").type()).value_or(DType::UInt8),
             .decoder = static_cast<ValueOp::Decoder>(found - kOps.begin()),
             .channels = static_cast<int>(intSetting(node, "channels", node.op == "DecodeGif" ? 3 : 0)),
             .ratio = static_cast<int>(intSetting(node, "ratio", 1)),
             .expandsAnimations = !expands.has_b() || expands.b(),
             .recoversTruncated = node.attribute("try_recover_truncated").b()};
  if (op.decoder != ValueOp::Decoder::CropJpeg) return op;
  op.sizes = intsAt(graph, node.input(1)).value_or(Shape());
  return op.sizes.size() == 4 ? std::optional(op) : std::nullopt;
}

/// `x[2]`, `x[:, 0]` or `x[..., 0]`.
std::optional<ValueOp> indexingOf(const Graph& graph, const Node& slice) {
  const auto begin = intsAt(graph, slice.input(1));
  const auto strides = intsAt(graph, slice.input(3));
  if (!begin || begin->empty() || begin->size() > 16 || strides != Shape(begin->size(), 1)) return std::nullopt;
  const std::int64_t last = std::int64_t{1} << (begin->size() - 1);
  const auto mask = [&](const char* name) { return slice.attribute(name).i(); };
  if (mask("shrink_axis_mask") != last || mask("new_axis_mask") != 0) return std::nullopt;
  if (mask("ellipsis_mask") == 1 && begin->size() == 2) return ValueOp{OpKind::Index, {-1, begin->back()}};
  if (mask("ellipsis_mask") != 0 || (mask("begin_mask") & mask("end_mask") & (last - 1)) != last - 1)
    return std::nullopt;
  return ValueOp{OpKind::Index, {std::ssize(*begin) - 1, begin->back()}};
}

}  // namespace

std::optional<ValueOp> decoderOf(const Graph& graph, const Node& node) {
  if (node.op == "DecodeBase64") return ValueOp{OpKind::Base64};
  if (node.op == "DecodeCompressed")
    return ValueOp{node.attribute("compression_type").s() == "GZIP" ? OpKind::Gzip : OpKind::Zlib};
  if (node.op == "DecodeWav") {
    return ValueOp{.kind = OpKind::Wav,
                   .sizes = {intSetting(node, "desired_samples", -1), intSetting(node, "desired_channels", -1)},
                   .dtype = DType::Float32};
  }
  if (!node.is({"DecodeRaw", "DecodePaddedRaw", "ParseTensor"})) return imageDecoderOf(graph, node);
  const auto dtype = dtypeNumbered(node.attribute("out_type").type());
  if (!dtype) return std::nullopt;
  ValueOp op{.kind = node.op == "ParseTensor" ? OpKind::Tensor : OpKind::Raw, .dtype = *dtype};
  if (node.op != "DecodePaddedRaw") return op;
  op.kind = OpKind::PaddedRaw;
  op.sizes = intsAt(graph, node.input(1)).value_or(Shape());
  return op.sizes.size() == 1 && op.sizes[0] > 0 ? std::optional(op) : std::nullopt;
}

std::optional<ValueOp> shapeOpOf(const Graph& graph, const Node& node) {
  if (node.op == "EnsureShape") {
    const auto shape = declaredShape(node.attribute("shape").shape());
    return shape ? std::optional(ValueOp{OpKind::EnsureShape, *shape}) : std::nullopt;
  }
  if (node.op == "Squeeze") {
    const auto& axes = node.attribute("squeeze_dims").list().i();
    return ValueOp{OpKind::Squeeze, {axes.begin(), axes.end()}};
  }
  if (node.op == "Pack" && node.attribute("N").i() == 1)
    return ValueOp{OpKind::ExpandDims, {node.attribute("axis").i()}};
  if (node.op == "StridedSlice") return indexingOf(graph, node);
  const bool reduces = isReduction(node) && !node.attribute("keep_dims").b();
  const auto setting =
      reduces || isResize(node) || node.op == "ExpandDims" ? intsAt(graph, node.input(1)) : std::nullopt;
  if (!setting) return std::nullopt;
  if (reduces) return ValueOp{OpKind::Reduce, *setting};
  if (setting->size() != (isResize(node) ? 2 : 1)) return std::nullopt;
  return ValueOp{isResize(node) ? OpKind::Resize : OpKind::ExpandDims, *setting};
}

std::optional<Shape> decodedShape(const ValueOp& op, Shape strings) {
  using enum ValueOp::Kind;
  if (op.kind == Tensor) return std::nullopt;
  if (op.kind == Wav) return Shape{std::max(op.sizes[0], kUnknownSize), std::max(op.sizes[1], kUnknownSize)};
  if (op.kind == Raw) strings.push_back(kUnknownSize);
  if (op.kind == PaddedRaw)
    strings.push_back(op.sizes[0] / std::max<std::int64_t>(1, static_cast<std::int64_t>(dtypeSize(op.dtype))));
  if (op.kind != Image) return strings;
  if (op.decoder == ValueOp::Decoder::Any && op.expandsAnimations) return std::nullopt;
  Shape shape{kUnknownSize, kUnknownSize, op.channels > 0 ? op.channels : kUnknownSize};
  if (!op.sizes.empty()) std::ranges::copy(std::span(op.sizes).last(2), shape.begin());
  if (op.decoder == ValueOp::Decoder::Gif) shape.insert(shape.begin(), kUnknownSize);
  return shape;
}

}  // namespace rs
