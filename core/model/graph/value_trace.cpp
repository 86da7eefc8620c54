#include "core/model/graph/value_trace.h"

#include <algorithm>
#include <deque>

#include "core/model/graph/op_kinds.h"
#include "core/model/graph/value_ops.h"

namespace rs {
namespace {

/// A feature's values on their way through the graph.
struct Flow {
  /// The index of the op that made them.
  std::size_t op = 0;
  /// What is known of their shape before any record is seen.
  std::optional<Shape> shape;
  bool strings = false;
  /// How many loops have taken them apart, and whether they are in the list that such a loop reads.
  int loops = 0;
  bool inList = false;
  Wrapping wrapping = Wrapping::None;
  /// Whether their next exact shape is the one that the feature's `decoding` states; and whether that may spill.
  bool describes = false;
  bool maySpill = false;

  [[nodiscard]] bool varies() const { return !shape || !elementCount(*shape); }
};

NodeId sourceOf(const Graph& graph, Edge tensor) {
  constexpr int kMaxHops = 50;
  for (int hops = 0; hops < kMaxHops && isIdentity(graph[tensor.node]); ++hops) tensor = graph[tensor.node].input(0);
  return tensor.node;
}

class ValueTracer {
 public:
  ValueTracer(TraceState& state, NodeId parser, std::span<const ParsedFeature> features, const Shape& batch,
              FeatureSpec& spec)
      : state_(state), graph_(state.graph), parser_(parser), features_(features), batch_(batch), spec_(spec) {}

  TraceEnds run(const ParsedFeature& feature) && {
    Shape parsed = spec_.isDense() ? spec_.parsedShape() : Shape{kUnknownSize};
    if (spec_.isDense()) parsed.insert(parsed.begin(), batch_.begin(), batch_.end());
    const Flow first{.shape = parsed, .strings = spec_.type == FeatureType::Binary};
    if (!first.strings && !first.varies()) return {};
    std::vector<Use> uses = state_.usesOf(parser_, feature);
    // The lengths in a batch of a fixed size depend on the other records.
    if (first.varies() && elementCount(batch_) != 1) return {std::move(uses)};
    if (spec_.ops.empty()) spec_.ops.push_back({.sizes = parsed});
    for (const Use& use : spec_.ops[0].sizes == parsed ? uses : std::vector<Use>()) pending_.emplace_back(use, first);
    for (; !pending_.empty() && ++state_.steps < TraceState::kMaxSteps; pending_.pop_front()) {
      auto& [use, flow] = pending_.front();
      if (!step(use, flow) && flow.varies()) ends_.varying.push_back(use);
    }
    // Strings of one shape that are never decoded pass or fail alike in every record.
    if (spec_.ops.size() == 1 ||
        (!first.varies() && std::ranges::all_of(std::span(spec_.ops).subspan(1), &ValueOp::changesOnlyShape)))
      spec_.ops.clear();
    return std::move(ends_);
  }

 private:
  static constexpr std::size_t kMaxOps = 1000;

  void goOn(NodeId node, const Flow& flow, std::size_t output = 0) {
    if (!flow.strings && !flow.varies() && !flow.describes) return;
    for (const Use& use : state_.usesOf(node, output)) pending_.emplace_back(use, flow);
  }

  void append(ValueOp op, Flow& flow) {
    op.input = flow.op;
    flow.op = spec_.ops.size();
    if (op.changesOnlyShape()) {
      const bool statesShape = op.kind == ValueOp::Kind::Reshape || op.kind == ValueOp::Kind::EnsureShape;
      if (!flow.shape && op.kind == ValueOp::Kind::Resize) flow.shape = Shape(4, kUnknownSize);
      if (!flow.shape && statesShape) flow.shape = Shape(op.sizes.size(), kUnknownSize);
      // Where this fails, it fails on every record, and the dry run says so.
      if (flow.shape) applyToShape(op, *flow.shape);
      flow.describes &= statesShape;
    }
    spec_.ops.push_back(std::move(op));
  }

  /// False if the values cannot be followed through the node.
  bool step(const Use& use, Flow flow) {
    const Node& node = graph_[use.node];
    if (spec_.ops.size() >= kMaxOps) return false;
    if (node.op == "IdentityN") {
      goOn(use.node, flow, use.input);
      return true;
    }
    if (node.op == "Loop") return flow.inList;
    if (node.op == "TensorListSetItem" && use.input == 2) return leaveLoop(use.node, flow);
    const bool plain = node.op == "DecodeCompressed" && node.attribute("compression_type").s().empty();
    if (use.input == 0 && (isIdentity(node) || plain)) {
      state_.judged[use.node] = true;
    } else if (keepsShapeOf(graph_, node, use.input) || broadcastsSafely(node, use.input, flow)) {
      flow.strings = false;
    } else if (!enterLoop(node, use.input, flow) && !densify(use.node, use.input, flow)) {
      if (use.input != 0 || !(decode(use.node, flow) || reshape(node, flow) || changeShape(node, flow))) return false;
      state_.judged[use.node] = true;
    }
    goOn(use.node, flow);
    return true;
  }

  /// Such as the mean of each channel, where the channels are known.
  [[nodiscard]] bool broadcastsSafely(const Node& node, std::size_t input, const Flow& flow) const {
    const auto other = isBroadcasting(node) ? graph_.constantAt(node.input(input == 0 ? 1 : 0)) : std::nullopt;
    return other && flow.shape && other->shape.size() <= flow.shape->size() &&
           std::equal(other->shape.rbegin(), other->shape.rend(), flow.shape->rbegin(),
                      [](std::int64_t given, std::int64_t own) { return given == 1 || given == own; });
  }

  /// A TF1 loop passes its elements on through the TensorArray's flow, which is the third input.
  bool enterLoop(const Node& node, std::size_t input, Flow& flow) {
    const auto is = [&](const char* modern, const char* old) { return node.op == (input == 2 ? old : modern); };
    if (input != 0 && input != 2) return false;
    if (is("TensorListFromTensor", "TensorArrayScatterV3")) return flow.inList = true;
    if (!flow.inList || !is("TensorListGetItem", "TensorArrayReadV3")) return false;
    append({ValueOp::Kind::Reduce, {0}}, flow);
    flow.inList = false;
    ++flow.loops;
    return true;
  }

  /// The result of `tf.map_fn` over a batch of one record is stacked.
  bool leaveLoop(NodeId setter, Flow flow) {
    if (flow.strings || !flow.varies()) return true;
    if (flow.loops != 1 || elementCount(spec_.ops[0].sizes) != 1) return false;
    append({ValueOp::Kind::ExpandDims, {0}}, flow);
    flow.loops = 0;
    for (std::vector<Use> uses = state_.usesOf(setter); !uses.empty() && ++state_.steps < TraceState::kMaxSteps;) {
      const Use use = uses.back();
      uses.pop_back();
      const Node& node = graph_[use.node];
      if (node.op == "TensorListStack" && !promisesSizes(node, flow)) {
        goOn(use.node, flow);
      } else if (node.op == "Loop" || isIdentity(node)) {
        std::ranges::copy(state_.usesOf(use.node, use.input), std::back_inserter(uses));
      } else {
        ends_.varying.push_back(use);
      }
    }
    return true;
  }

  /// Whether the stack is told sizes of its elements that nothing has checked.
  [[nodiscard]] bool promisesSizes(const Node& stack, const Flow& flow) const {
    const Shape promised = intsAt(graph_, stack.input(1)).value_or(Shape());
    for (std::size_t axis = 0; axis < promised.size(); ++axis) {
      const bool known = flow.shape && axis + 1 < flow.shape->size() && (*flow.shape)[axis + 1] == promised[axis];
      if (promised[axis] >= 0 && !known) return true;
    }
    return false;
  }

  /// `tf.sparse.to_dense` of a VarLenFeature, as long as it is or with a stated length.
  bool densify(NodeId id, std::size_t input, Flow& flow) {
    const Node& node = graph_[id];
    if (node.op != "SparseToDense" || input != 2 || spec_.isList || flow.op != 0) return false;
    if (sourceOf(graph_, node.input(0)) != parser_) return false;
    Shape shape = batch_;
    shape.push_back(kUnknownSize);
    const bool ownLength = sourceOf(graph_, node.input(1)) == parser_;
    if (!ownLength) {
      const Shape stated = reshapeTarget(graph_, node).value_or(Shape());
      if (stated.size() != shape.size() || stated.back() < 0) return false;
      shape.back() = stated.back();
    }
    append({ownLength ? ValueOp::Kind::Reshape : ValueOp::Kind::PadTo, shape}, flow);
    state_.judged[id] = true;
    return true;
  }

  bool decode(NodeId id, Flow& flow) {
    const Node& node = graph_[id];
    auto op = flow.strings && flow.shape ? decoderOf(graph_, node) : std::nullopt;
    if (!op) return false;
    op->takesAllStrings = op->kind == ValueOp::Kind::Raw && flow.loops == 0;
    append(*op, flow);
    if (op->kind < ValueOp::Kind::Raw) {
      flow.wrapping = op->kind == ValueOp::Kind::Base64 ? Wrapping::Base64
                      : op->kind == ValueOp::Kind::Gzip ? Wrapping::Gzip
                                                        : Wrapping::Zlib;
      return true;
    }
    flow.strings = false;
    flow.shape = decodedShape(*op, *flow.shape);
    std::ranges::copy(state_.usesOf(id), std::back_inserter(ends_.decoded));
    if (spec_.decoding || spec_.isList || !spec_.isDense()) return true;
    using enum Decoding::Step;
    constexpr std::array kSteps{Raw, Raw, Tensor, Image, Wav};
    const tf::Attribute& little = node.attribute("little_endian");
    spec_.decoding = {.step = kSteps.at(static_cast<int>(op->kind) - static_cast<int>(ValueOp::Kind::Raw)),
                      .dtype = op->dtype,
                      .channels = std::clamp(op->channels, 0, 4),
                      .wrapping = flow.wrapping,
                      .bigEndian = little.has_b() && !little.b()};
    flow.maySpill = spec_.decoding->step == Raw && flow.loops == 0;
    flow.describes = !flow.maySpill || (spec_.form == FeatureSpec::Form::Fixed && elementCount(spec_.shape) == 1);
    return true;
  }

  /// Puts the shape that an op states into the feature's `decoding`. Gives whether its first size is an open batch.
  bool describe(Shape shape, bool isConstantReshape, Flow& flow) {
    const bool batched = flow.maySpill && flow.shape && flow.shape->size() > 1;
    if (!flow.describes || !spec_.decoding || (batched && shape.size() < 2)) return false;
    const bool spills = flow.maySpill && isConstantReshape && shape.size() > 1 && shape[0] == kUnknownSize;
    if (spills || (batched && (shape[0] == kUnknownSize || shape[0] == flow.shape->front())))
      shape.erase(shape.begin());
    flow.describes = !elementCount(shape);
    if (!spec_.decoding->shape || (!flow.describes && !elementCount(*spec_.decoding->shape))) {
      spec_.decoding->shape = shape;
      spec_.decoding->spillsIntoBatch = spills;
    }
    return spills;
  }

  [[nodiscard]] std::string intKeyAt(const Edge& tensor, bool onlyOne) const {
    const ParsedFeature* source = featureBehind(graph_, tensor, parser_, features_);
    const bool usable =
        source != nullptr && source->spec.type == FeatureType::Int64 && !source->spec.isList &&
        (!onlyOne || (source->spec.form == FeatureSpec::Form::Fixed && elementCount(source->spec.shape) == 1));
    return usable ? source->spec.key : "";
  }

  /// `tf.shape(x)[0]`.
  [[nodiscard]] bool isFirstSize(const Edge& tensor) const {
    const Node& slice = graph_[tensor.node];
    const auto op = slice.op == "StridedSlice" ? shapeOpOf(graph_, slice) : std::nullopt;
    return op && op->sizes == Shape{0, 0} && graph_[slice.input(0).node].op == "Shape";
  }

  /// `tf.concat([[-1, 3], tf.shape(x)[1:]], 0)` of a vector, which makes the uniform rows of a RaggedFeature.
  [[nodiscard]] std::optional<Shape> uniformRowsAt(const Node& node, const Flow& flow) const {
    const Node& concat = graph_[node.input(1).node];
    const Node& slice = graph_[concat.input(1).node];
    const Node& shape = graph_[slice.input(0).node];
    const bool fits = concat.op == "ConcatV2" && concat.attribute("N").i() == 2 && slice.op == "StridedSlice" &&
                      shape.op == "Shape" && shape.input(0).node == node.input(0).node && flow.shape &&
                      flow.shape->size() == 1 && intsAt(graph_, slice.input(1)) == Shape{1};
    return fits ? intsAt(graph_, concat.input(0)) : std::nullopt;
  }

  bool reshape(const Node& node, Flow& flow) {
    if (node.op != "Reshape") return false;
    auto target = reshapeTarget(graph_, node);
    if (!target) target = uniformRowsAt(node, flow);
    ValueOp op{ValueOp::Kind::Reshape, target.value_or(Shape())};
    if (!target) op.shapeKey = intKeyAt(node.input(1), false);
    if (!target && op.shapeKey.empty()) return false;
    const Node& pack = graph_[node.input(1).node];
    const bool packed = target && pack.op == "Pack";
    const bool batched = flow.loops == 0 && !batch_.empty() && flow.shape && !flow.shape->empty();
    op.spillsIntoBatch = target && describe(*target, !packed, flow);
    for (std::size_t axis = 0; packed && axis < op.sizes.size(); ++axis) {
      if (intsAt(graph_, pack.input(axis))) continue;
      if (axis == 0 && batched && flow.shape->front() == batch_[0] && isFirstSize(pack.input(0))) {
        op.sizes[0] = batch_[0];
        continue;
      }
      op.sizeKeys.resize(op.sizes.size());
      op.sizeKeys[axis] = intKeyAt(pack.input(axis), true);
      if (op.sizeKeys[axis].empty()) return false;
    }
    const bool ofRecord = !op.sizeKeys.empty() || !op.shapeKey.empty();
    const bool spills = op.spillsIntoBatch;
    const std::int64_t rows = flow.shape && flow.shape->size() > 1 ? flow.shape->front() : 1;
    append(std::move(op), flow);
    if (ofRecord) flow.shape = target;
    // A record that gives another number of rows has been reported by now.
    if (spills && flow.shape) flow.shape->front() = rows;
    return true;
  }

  bool changeShape(const Node& node, Flow& flow) {
    const auto op = shapeOpOf(graph_, node);
    if (!op) return false;
    // Every string is judged, so none may be left out.
    if (flow.strings && op->kind == ValueOp::Kind::Index && (!flow.shape || elementCount(*flow.shape) != 1)) {
      const bool ofBatch = op->sizes == Shape{0, 0} && flow.shape && !flow.shape->empty() && flow.shape->front() == 1;
      if (!ofBatch) return false;
    }
    if (op->kind == ValueOp::Kind::EnsureShape) describe(op->sizes, false, flow);
    append(*op, flow);
    return true;
  }

  TraceState& state_;
  const Graph& graph_;
  NodeId parser_;
  std::span<const ParsedFeature> features_;
  const Shape& batch_;
  FeatureSpec& spec_;
  std::deque<std::pair<Use, Flow>> pending_;
  TraceEnds ends_;
};

}  // namespace

std::vector<Use> TraceState::usesOf(NodeId node, absl::FunctionRef<bool(const Edge&)> isWanted) {
  std::vector<Use> uses;
  steps += graph[node].uses.size() / 8;
  for (const Use& use : steps < kMaxSteps ? std::span(graph[node].uses) : std::span<const Use>()) {
    const Edge edge = graph[use.node].input(use.input);
    // What reads a call's result is joined to that result itself.
    if (needed[use.node] && graph[use.node].op != "Call" && edge.index != Edge::kControl && isWanted(edge))
      uses.push_back(use);
  }
  return uses;
}

std::vector<Use> TraceState::usesOf(NodeId node, std::size_t index) {
  return usesOf(node,
                [&](const Edge& edge) { return std::cmp_equal(edge.index, index) && edge.output != "sample_rate"; });
}

TraceEnds traceValues(TraceState& state, NodeId parser, std::span<const ParsedFeature> features,
                      const ParsedFeature& feature, const Shape& batch, FeatureSpec& spec) {
  return ValueTracer(state, parser, features, batch, spec).run(feature);
}

const ParsedFeature* featureBehind(const Graph& graph, Edge tensor, NodeId parser,
                                   std::span<const ParsedFeature> features) {
  constexpr int kMaxHops = 50;
  for (int hops = 0; hops < kMaxHops && tensor.node != parser; ++hops) {
    const Node& node = graph[tensor.node];
    const auto op = shapeOpOf(graph, node);
    // With one record, the first axis has size 1.
    const bool keepsAll = op && (op->kind < ValueOp::Kind::Reduce || op->sizes == Shape{0, 0});
    if (!keepsAll && !isIdentity(node) && !node.is({"Cast", "Reshape", "TensorListGetItem", "TensorListFromTensor"}))
      return nullptr;
    tensor = node.input(0);
  }
  const auto found = std::ranges::find_if(features, [&](const ParsedFeature& each) { return each.isAt(tensor); });
  return tensor.node == parser && found != features.end() ? &*found : nullptr;
}

}  // namespace rs
