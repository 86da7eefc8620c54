// The rules for arithmetic, reductions and the layers of networks.
#include <algorithm>
#include <unordered_set>

#include <absl/strings/str_split.h>

#include "core/model/graph/op_kinds.h"
#include "core/model/graph/row_flow.h"

namespace rs::rows {
namespace {

/// Each element of the result comes from the matching elements of the inputs, which are broadcast.
bool isElementwise(const Node& node) {
  static const std::unordered_set<std::string> ops = absl::StrSplit(
      "Acos Acosh AddN Angle Asin Asinh Atan Atan2 Atanh BitwiseAnd BitwiseOr BitwiseXor Complex ComplexAbs Conj Cos "
      "Cosh DecodeBase64 DecodeCompressed Digamma Elu EncodeBase64 Erf Erfc Expm1 FakeQuantWithMinMaxArgs "
      "FakeQuantWithMinMaxVars Imag Invert IsInf LeakyRelu LeftShift Lgamma Mod MulNoNan Real Reciprocal "
      "RegexFullMatch RegexReplace RightShift Rint SelectV2 Selu Sin Sinh Softplus Softsign StringJoin "
      "StringToHashBucket StringToHashBucketFast StringToHashBucketStrong Substr Tan TruncateDiv TruncateMod Xdivy "
      "Xlog1py Xlogy",
      ' ');
  return isBroadcasting(node) || isUnaryElementwise(node) || ops.contains(node.definition->op());
}

/// The first axis of the first input is a batch, and the other inputs are weights or settings.
bool isBatchedLayer(const Node& node) {
  return isResize(node) ||
         node.is({"AvgPool", "AvgPool3D", "Conv", "Conv2D", "Conv3D", "DepthToSpace", "DepthwiseConv2dNative",
                  "Dilation2D", "ExtractImagePatches", "LRN", "MaxPool", "MaxPool3D", "MaxPoolV2", "SpaceToDepth"});
}

Flow broadcast(std::span<const Flow> inputs) {
  const auto first = std::ranges::find(inputs, Rows, &Flow::kind);
  if (first == inputs.end()) return {};
  const auto isScalar = [](const Flow& each) { return each.is(Shared) && each.rank() == 0; };
  if (std::ranges::count_if(inputs, isScalar) + 1 == std::ssize(inputs))
    return first->reshaped(first->shape, first->axis);
  if (!std::ranges::all_of(inputs, [](const Flow& each) { return each.shape.has_value(); })) return {};

  // Shapes line up at their ends.
  const int fromEnd = *first->rank() - first->axis;
  int rank = 0;
  for (const Flow& input : inputs) {
    const int axis = *input.rank() - fromEnd;
    const bool alike = input.is(Rows) && input.axis == axis && input.partition == first->partition;
    const bool repeated = input.is(Shared) && fromEnd > 0 && (axis < 0 || (*input.shape)[axis] == 1);
    if (!alike && !repeated) return {};
    rank = std::max(rank, *input.rank());
  }
  return first->withRank(rank, rank - fromEnd);
}

/// For an op that works along the last `count` axes.
bool sparesRows(const Flow& input, int count) {
  return input.is(Rows) && input.shape && input.axis < *input.rank() - count;
}

Flow reduced(const Call& call, bool keepsAxes) {
  const Flow& input = call[0];
  const auto axes = call.axesIn(1, input.rank());
  if (!input.is(Rows) || !axes || std::ranges::count(*axes, input.axis) > 0) return {};
  if (keepsAxes) return input.resized();
  const std::set<std::int64_t> gone(axes->begin(), axes->end());
  const auto before = static_cast<int>(std::distance(gone.begin(), gone.lower_bound(input.axis)));
  return input.withRank(input.rankPlus(-static_cast<int>(gone.size())), input.axis - before);
}

Flow matrixProduct(const Call& call) {
  const Flow& left = call[0];
  const Flow& right = call[1];
  const bool plain = call.node.op == "MatMul";
  const bool transposed = call.node.attribute(plain ? "transpose_a" : "adj_x").b();
  if (plain) return left.is(Rows) && left.axis == int{transposed} && call.sharedFrom(1) ? left.withRank(2, 0) : Flow();
  if (right.is(Shared) && right.rank() == 2 && !transposed && sparesRows(left, 1)) return left.resized();
  const auto isStack = [](const Flow& each) { return each.is(Shared) || sparesRows(each, 2); };
  return isStack(left) && isStack(right) ? broadcast(call.inputs) : Flow();
}

/// The letter of the batch must reach the result, and belong to no weight.
Flow einsum(const Call& call) {
  const std::vector<std::string> sides = absl::StrSplit(call.node.attribute("equation").s(), "->");
  if (sides.size() != 2) return {};
  const std::vector<std::string> terms = absl::StrSplit(sides[0], ',');
  const auto first = std::ranges::find_if(call.inputs, &Flow::isBatch);
  if (terms.size() != call.inputs.size() || first == call.inputs.end()) return {};
  const std::string letter = terms[first - call.inputs.begin()].substr(0, 1);
  if (letter.empty() || !sides[1].starts_with(letter)) return {};
  std::set<int> ellipsisRanks;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const bool batched = call[i].isBatch() && terms[i].starts_with(letter);
    if (!batched && !(call[i].is(Shared) && terms[i].find(letter) == std::string::npos)) return {};
    if (batched && letter == ".")
      ellipsisRanks.insert(call[i].rank().value_or(0) + 3 - static_cast<int>(terms[i].size()));
    if (batched && letter != "." && std::ranges::count(terms[i], letter[0]) > 1) return {};
  }
  if (letter == "." && (ellipsisRanks.size() != 1 || *ellipsisRanks.begin() < 1)) return {};
  return first->withRank(std::nullopt, 0);
}

/// The first version of the op lines its condition up with the first axis, not the last.
Flow selected(const Call& call) {
  if (call[0].rank() != 1) return broadcast(call.inputs);
  const auto isAlike = [&](const Flow& each) {
    return each.is(Rows) && each.axis == 0 && each.partition == call[0].partition;
  };
  return std::ranges::all_of(call.inputs, isAlike) ? call[1].reshaped(call[1].shape, 0) : Flow();
}

bool poolsAcrossBatch(const Node& node) {
  return std::ranges::any_of(std::array{"ksize", "strides"}, [&](const char* key) {
    const auto& sizes = node.attribute(key).list().i();
    return !sizes.empty() && sizes[0] != 1;
  });
}

}  // namespace

std::optional<Flow> throughLayer(const Call& call) {
  const Node& node = call.node;
  const Flow& input = call[0];
  const auto sameRowsIf = [&](bool holds) { return holds ? input.resized() : Flow(); };

  if (isElementwise(node)) return broadcast(call.inputs);
  if (isBatchedLayer(node)) return sameRowsIf(input.isBatch() && call.sharedFrom(1) && !poolsAcrossBatch(node));
  if (node.op == "Select") return selected(call);
  if (node.op == "BiasAdd") return sameRowsIf(sparesRows(input, 1) && input.axis == 0 && call.sharedFrom(1));
  if (node.is({"Softmax", "LogSoftmax", "RGBToHSV", "HSVToRGB", "RFFT", "IRFFT", "FFT", "IFFT"}))
    return sameRowsIf(sparesRows(input, 1) && call.sharedFrom(1));
  if (node.is({"MatrixBandPart", "RFFT2D"})) return sameRowsIf(sparesRows(input, 2) && call.sharedFrom(1));
  if (isReduction(node) || node.is({"EuclideanNorm", "ReduceJoin", "ArgMax", "ArgMin"}))
    return reduced(call, node.attribute("keep_dims").b());
  if (node.is({"Cumsum", "Cumprod", "ReverseV2"})) return reduced(call, true);
  if (node.is({"MatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"})) return matrixProduct(call);
  if (node.op == "Einsum") return einsum(call);
  if (node.is({"Conv2DBackpropInput", "Conv3DBackpropInputV2"})) {
    const bool sized = input.sizes && !input.sizes->empty() && input.sizes->front() == kBatchSize;
    return sized && call[1].is(Shared) && call[2].isBatch() ? call[2].withRank(call[2].rank(), 0) : Flow();
  }
  if (isLookup(node)) {
    const bool fits = input.is(Shared) && call[1].is(Rows) && call.sharedFrom(2);
    return fits ? call[1].reshaped(call[2].rank() == 0 ? call[1].shape : std::nullopt, call[1].axis) : Flow();
  }
  // TensorFlow Transform finds buckets among one row of boundaries, in one row of all the values.
  if (node.is({"UpperBound", "LowerBound"})) {
    const bool fits = input.is(Shared) && call[1].is(Rows) && call[1].axis == 1;
    return fits ? call[1].reshaped(call[1].shape, 1) : Flow();
  }
  // Each adds a last axis. DecodeRaw fails on strings of unequal lengths.
  if (node.is({"DecodeRaw", "DecodePaddedRaw", "OneHot"})) {
    const bool last =
        !node.attribute("axis").has_i() || node.attribute("axis").i() == -1 || node.attribute("axis").i() > input.axis;
    if (!input.is(Rows) || !call.sharedFrom(1) || !last) return Flow();
    return input.resized(1);
  }
  return std::nullopt;
}

}  // namespace rs::rows
