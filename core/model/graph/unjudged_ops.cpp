#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/model/graph/op_kinds.h"
#include "core/model/graph/value_trace.h"

namespace rs {
namespace {

/// What an op does with something that comes from the record.
enum class Effect : std::uint8_t { Ends, PassesOn, MayReject };

bool rejectsByContent(std::string_view op) {
  constexpr std::array kFamilies{"Decode", "Parse", "Deserialize", "CheckNumerics", "PyFunc", "EagerPyFunc"};
  return isOneOf(op, {"Assert", "StringToNumber", "ReadFile", "Substr", "ExtractJpegShape", "UnicodeEncode",
                      "RegexReplace", "RegexFullMatch", "Cholesky", "MatrixInverse", "MatrixSolve",
                      "SampleDistortedBoundingBoxV2", "XlaCallModule"}) ||
         op.ends_with("Dataset") || op.find('>') != op.npos ||
         std::ranges::any_of(kFamilies, [&](const char* start) { return op.starts_with(start); });
}

/// The inputs that must be indices or sizes within bounds, as bits: the lowest is the first input.
unsigned boundedInputsOf(std::string_view op) {
  // clang-format off
  if (isOneOf(op, {"Gather", "GatherV2", "GatherNd", "ResourceGather", "ResourceGatherNd", "Reshape", "BroadcastTo",
      "Tile", "SplitV", "Pad", "PadV2", "MirrorPad", "TopKV2", "OneHot", "TensorScatterUpdate", "TensorScatterAdd",
      "ReverseSequence", "DynamicPartition", "ResizeBilinear", "ResizeNearestNeighbor",
      "SparseSoftmaxCrossEntropyWithLogits"})) return 0b0010;
  // clang-format on
  if (isOneOf(op, {"RaggedGather", "Range", "RaggedRange"})) return 0b0111;
  if (op == "Fill") return 0b0001;
  if (op == "Slice") return 0b0110;
  if (op == "StridedSlice") return 0b1010;
  if (op == "ScatterNd") return 0b0101;
  if (isOneOf(op, {"SparseToDense", "Bincount", "DenseBincount"})) return 0b0011;
  if (op == "CropAndResize") return 0b1100;
  return op.find("Segment") != op.npos ? 0b0110 : 0;
}

bool isMeasuring(const Node& node) {
  return node.is({"Shape", "ShapeN", "Size", "Rank"});
}

/// Whether the size of its result depends on the values that it gets.
bool countsValues(const Node& node) {
  return node.op == "Where" || node.op.starts_with("StringSplit") || node.op.starts_with("Unique") ||
         node.op.starts_with("UnicodeDecode");
}

Effect effectOnContent(const Graph& /*graph*/, const Node& node, std::size_t input) {
  if (node.op == "Assert") return input == 0 ? Effect::MayReject : Effect::Ends;
  if (rejectsByContent(node.op) || node.attribute("errors").s() == "strict") return Effect::MayReject;
  return isMeasuring(node) || node.is({"ZerosLike", "OnesLike"}) ? Effect::Ends : Effect::PassesOn;
}

/// Numbers go on through every op but those whose results have bounds of their own, such as an argmax.
Effect effectOnNumbers(const Graph& /*graph*/, const Node& node, std::size_t input) {
  if (input < 8 && (boundedInputsOf(node.op) >> input & 1) != 0) return Effect::MayReject;
  const auto type = dtypeNumbered(node.attribute("T").type());
  if (node.is({"FloorDiv", "FloorMod", "Div", "Mod", "TruncateDiv", "Pow"}) && input == 1 && type && !isFloating(*type))
    return Effect::MayReject;
  const bool forgets = isMeasuring(node) || isComparison(node) || isLookup(node) ||
                       (node.op.starts_with("Select") && input == 0) ||
                       node.is({"ArgMax", "ArgMin", "TopKV2", "Bucketize", "BoostedTreesBucketize", "Where", "OneHot",
                                "ZerosLike", "OnesLike", "AsString", "Assert"}) ||
                       node.op.starts_with("NonMaxSuppression") || node.op.starts_with("SparseCross");
  return forgets ? Effect::Ends : Effect::PassesOn;
}

/// An op that is not known to take any size may reject some.
Effect effectOnSizes(const Graph& graph, const Node& node, std::size_t input) {
  if (node.is({"SparseToDense", "RaggedTensorToTensor"})) {
    const Shape shape = intsAt(graph, node.input(node.op == "SparseToDense" ? 1 : 0)).value_or(Shape{kUnknownSize});
    const bool fixed = shape.size() > 1 && elementCount({shape.begin() + 1, shape.end()});
    return fixed ? Effect::Ends : Effect::PassesOn;
  }
  if (isMeasuring(node) || isReduction(node) || isResize(node) || node.op.starts_with("Sparse") ||
      node.op.starts_with("Ragged") || node.op.starts_with("StringSplit") || node.op.find("Segment") != node.op.npos ||
      node.op.starts_with("Unique") || node.op.ends_with("Bincount") ||
      node.is({"Where", "Assert", "ReduceJoin", "CropAndResize", "TensorListFromTensor", "TensorArrayScatterV3"}))
    return Effect::Ends;
  const bool passes = keepsShapeOf(graph, node, input) || node.op.find("Gather") != node.op.npos ||
                      node.is({"IdentityN", "Loop", "Switch", "Merge", "ExpandDims", "Transpose", "OneHot", "Pad",
                               "PadV2", "Tile", "Cumsum", "BiasAdd", "AudioSpectrogram", "Mfcc"}) ||
                      (node.op == "StridedSlice" && node.attribute("shrink_axis_mask").i() == 0) ||
                      (node.op == "Reshape" && reshapeTarget(graph, node) == Shape{kUnknownSize});
  return passes ? Effect::PassesOn : Effect::MayReject;
}

/// The code that makes such a tensor means it to vary, so only an op that states a size may reject one.
Effect effectOnCounts(const Graph& graph, const Node& node, std::size_t input) {
  const Effect effect = effectOnSizes(graph, node, input);
  if (effect != Effect::MayReject || node.op == "EnsureShape") return effect;
  const Shape target = node.op == "Reshape" && input == 0 ? reshapeTarget(graph, node).value_or(Shape()) : Shape();
  return std::ranges::any_of(target, [](std::int64_t size) { return size > 1; }) ? effect : Effect::PassesOn;
}

/// Whether a lookup gives a negative number for an unknown key, and nothing close by tests for that.
bool givesUntestedMisses(const Graph& graph, NodeId lookup) {
  const auto fallback = graph.constantAt(graph[lookup].input(2));
  if (!fallback || fallback->dtype == DType::String || fallback->size() != 1 || fallback->number(0) >= 0) return false;
  constexpr std::size_t kMaxLookedAt = 32;
  std::vector<NodeId> reached{lookup};
  for (std::size_t next = 0; next < std::min(reached.size(), kMaxLookedAt); ++next) {
    for (const Use& use : graph[reached[next]].uses) {
      const Node& user = graph[use.node];
      if (isComparison(user) || user.op == "Maximum") return false;
      if (effectOnNumbers(graph, user, use.input) == Effect::PassesOn) reached.push_back(use.node);
    }
  }
  return true;
}

class UnjudgedFinder {
 public:
  explicit UnjudgedFinder(TraceState& state) : state_(state), graph_(state.graph), named_(graph_.size()) {}

  std::vector<Unjudged> run(std::span<const RecordFlow> sources) && {
    for (const RecordFlow& source : sources) {
      source_ = &source;
      walk(source.content, Walk::Content);
      walk(source.numbers, Walk::Numbers);
      walk(std::exchange(misses_, {}), Walk::Numbers);
      walk(source.varying, Walk::Sizes);
      walk(std::exchange(counts_, {}), Walk::Counts);
      // Asserts also look at the sizes of what varies.
      walk(std::exchange(measures_, {}), Walk::Content);
    }
    std::vector<Unjudged> parts;
    for (const auto& [what, nodes] : found_) {
      const auto& [feature, op] = what;
      parts.push_back({fmt::format("{} {}in the graph ({}{})", op, feature ? "on " + quoteName(*feature) + " " : "",
                                   quoteName(printable(graph_[nodes.front()].name(), 80)),
                                   nodes.size() > 1 ? fmt::format(" and {} more", grouped(nodes.size() - 1)) : ""),
                       feature});
    }
    if (state_.steps >= TraceState::kMaxSteps)
      parts.push_back({fmt::format("the graph past the limit of {} steps", grouped(TraceState::kMaxSteps))});
    return parts;
  }

 private:
  enum class Walk : std::uint8_t { Content, Numbers, Sizes, Counts };

  void name(NodeId id, const std::string& op) {
    if (named_[id]) return;
    named_[id] = true;
    found_[{source_->feature, op}].push_back(id);
  }

  /// Branches, tf.data functions and calls past the limits are not inlined, so only their ops are known.
  void lookInside(NodeId id) {
    const Node& node = graph_[id];
    if (node.op == "Loop" || state_.judged[id]) return;
    const std::set<std::string_view> ops = graph_.opsInside(node);
    state_.steps += ops.size();
    auto risky = std::ranges::find_if(ops, rejectsByContent);
    if (risky == ops.end()) {
      risky = std::ranges::find_if(ops, [](std::string_view op) {
        return op.find("Gather") != op.npos || op == "EnsureShape" || op == "Reshape";
      });
    }
    if (risky != ops.end()) name(id, fmt::format("{} inside {}", quoteName(*risky), quoteName(node.op)));
  }

  /// Some ops make numbers or sizes of a record's content, which later walks follow.
  void meetWithContent(NodeId id) {
    lookInside(id);
    const bool misses = isLookup(graph_[id]) && givesUntestedMisses(graph_, id);
    if (!misses && !countsValues(graph_[id])) return;
    std::ranges::copy(state_.allUsesOf(id), std::back_inserter(misses ? misses_ : counts_));
  }

  void walk(std::vector<Use> pending, Walk kind) {
    constexpr std::array kEffects{effectOnContent, effectOnNumbers, effectOnSizes, effectOnCounts};
    NodeSet& passed = passed_[static_cast<std::size_t>(kind)];
    passed.resize(graph_.size());
    while (!pending.empty() && ++state_.steps < TraceState::kMaxSteps) {
      const Use use = pending.back();
      pending.pop_back();
      const Node& node = graph_[use.node];
      const Effect effect = kEffects[static_cast<std::size_t>(kind)](graph_, node, use.input);
      // These pass each input on as a separate result.
      const bool parallel = node.is({"Loop", "IdentityN"});
      const bool isNew = parallel ? passedInputs_.emplace(use.node, use.input, kind).second : !passed[use.node];
      if (kind == Walk::Content && isNew) meetWithContent(use.node);
      if (effect == Effect::MayReject && !state_.judged[use.node]) name(use.node, quoteName(node.op));

      if (kind == Walk::Sizes && isMeasuring(node))
        std::ranges::copy(state_.allUsesOf(use.node), std::back_inserter(measures_));
      // Sizes go on varying after an op that is judged.
      const bool survives = kind == Walk::Content || (kind == Walk::Sizes && state_.judged[use.node]);
      if (!isNew || effect == Effect::Ends || (effect == Effect::MayReject && !survives)) continue;
      passed[use.node] = true;
      const bool ownResult = parallel && kind != Walk::Content;
      std::ranges::copy(ownResult ? state_.usesOf(use.node, use.input) : state_.allUsesOf(use.node),
                        std::back_inserter(pending));
    }
  }

  TraceState& state_;
  const Graph& graph_;
  const RecordFlow* source_ = nullptr;
  std::array<NodeSet, 4> passed_;
  std::set<std::tuple<NodeId, std::size_t, Walk>> passedInputs_;
  std::vector<Use> measures_;
  std::vector<Use> misses_;
  std::vector<Use> counts_;
  NodeSet named_;
  /// By feature and op.
  std::map<std::pair<std::optional<std::string>, std::string>, std::vector<NodeId>> found_;
};

}  // namespace

std::vector<Unjudged> unjudgedOps(TraceState& state, std::span<const RecordFlow> sources) {
  return UnjudgedFinder(state).run(sources);
}

}  // namespace rs
