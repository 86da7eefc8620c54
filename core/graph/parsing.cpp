#include "core/graph/parsing.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "core/graph/parse_ops.h"

namespace rs {
namespace {

/// Strings on their way through the graph, arriving at a node.
struct Trail {
  Use at;
  /// Whether a loop has taken them apart, and whether they were treated as one string before that.
  bool looped = false;
  bool single = false;
  Wrapping wrapping = Wrapping::None;
};

class Tracer {
 public:
  Tracer(const Graph& graph, NodeSet needed) : graph_(graph), needed_(std::move(needed)) {}

  /// Where the strings that these uses get are first looked into.
  std::vector<Trail> follow(std::span<const Use> uses) {
    std::vector<Trail> pending;
    for (const Use& use : uses) pending.push_back({use});
    std::vector<Trail> ends;
    std::unordered_set<NodeId> seen;
    for (std::size_t next = 0; next < pending.size() && ++steps_ < kMostSteps; ++next) {
      Trail trail = pending[next];
      const Node& node = graph_[trail.at.node];
      if (!needed_[trail.at.node] || node.input(trail.at.input).index == Edge::kControl) continue;
      if (!passes(node, trail)) {
        if (trail.at.input == 0) ends.push_back(trail);
        continue;
      }
      if (!seen.insert(trail.at.node).second) continue;
      const std::size_t position = trail.at.input;
      for (const Use& use : node.uses) {
        if (node.op == "IdentityN" && std::cmp_not_equal(graph_[use.node].input(use.input).index, position)) continue;
        trail.at = use;
        pending.push_back(trail);
      }
    }
    return ends;
  }

  std::optional<Decoding> decodingOf(NodeId parser, const ParsedFeature& feature, bool batched) {
    std::vector<Use> uses;
    steps_ += graph_[parser].uses.size();
    if (steps_ >= kMostSteps) return std::nullopt;
    std::ranges::copy_if(graph_[parser].uses, std::back_inserter(uses), [&](const Use& use) {
      const Edge edge = graph_[use.node].input(use.input);
      if (edge.output.empty()) return edge.index == feature.output;
      return (edge.output == "dense_values" || edge.output == "context_dense_values") && edge.index == feature.dense;
    });
    for (const Trail& trail : follow(uses)) {
      std::optional<Decoding> decoding = decodingBy(graph_[trail.at.node]);
      if (!decoding) continue;
      decoding->wrapping = trail.wrapping;
      const bool oneString = feature.spec.form == FeatureSpec::Form::Fixed && elementCount(feature.spec.shape) == 1;
      const bool takesBatch = decoding->step == Decoding::Step::Raw && !trail.looped;
      if (oneString || !takesBatch) findShape(trail.at.node, takesBatch, takesBatch && batched, *decoding);
      return decoding;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t kMostSteps = 5'000'000;

  bool passes(const Node& node, Trail& trail) const {
    if (node.op == "IdentityN") return true;
    // A TF1 loop hands its elements on by the flow, which is the third input.
    if (node.is({"TensorArrayScatterV3", "TensorArrayReadV3"})) {
      trail.looped = true;
      return trail.at.input == 2;
    }
    if (trail.at.input != 0) return false;
    if (node.is({"TensorListFromTensor", "TensorListGetItem"})) return trail.looped = true;
    if (node.is({"DecodeBase64", "DecodeCompressed"})) {
      trail.wrapping = node.op == "DecodeBase64" ? Wrapping::Base64 : Wrapping::Zlib;
      return true;
    }
    if (!trail.looped && makesOne(node)) trail.single = true;
    return node.is({"Identity", "Enter", "StopGradient", "PlaceholderWithDefault", "Reshape", "EnsureShape", "Squeeze",
                    "ExpandDims", "StridedSlice"}) ||
           (node.op == "Pack" && node.attribute("N").i() == 1);
  }

  [[nodiscard]] bool makesOne(const Node& node) const {
    if (node.op == "EnsureShape") return declaredShape(node.attribute("shape").shape()) == Shape();
    if (node.op == "Reshape") {
      const auto shape = reshapeTarget(node);
      return shape && elementCount(*shape) == 1;
    }
    if (node.op == "StridedSlice") {
      return (node.attribute("shrink_axis_mask").i() & 1) != 0 && graph_.constantAt(node.input(1));
    }
    return node.is({"Pack", "ExpandDims"});
  }

  static std::optional<Decoding> decodingBy(const Node& node) {
    using enum Decoding::Step;
    if (node.is({"DecodeRaw", "ParseTensor"})) {
      const auto dtype = dtypeNumbered(node.attribute("out_type").type());
      if (!dtype) return std::nullopt;
      const tf::Attribute& little = node.attribute("little_endian");
      return Decoding{
          .step = node.op == "DecodeRaw" ? Raw : Tensor, .dtype = *dtype, .bigEndian = little.has_b() && !little.b()};
    }
    if (node.op == "DecodeWav") return Decoding{.step = Wav, .dtype = DType::Float32};
    if (!node.is({"DecodeJpeg", "DecodePng", "DecodeImage", "DecodeGif", "DecodeBmp"})) return std::nullopt;
    return Decoding{.step = Image,
                    .dtype = dtypeNumbered(node.attribute("dtype").type()).value_or(DType::UInt8),
                    .channels = static_cast<int>(std::clamp<std::int64_t>(node.attribute("channels").i(), 0, 4))};
  }

  /// Unknown sizes where they are computed.
  [[nodiscard]] std::optional<Shape> reshapeTarget(const Node& reshape) const {
    const auto sizeAt = [](const Array& sizes, std::size_t index) {
      const double size = sizes.number(index);
      return size >= 0 && size < 1e15 ? static_cast<std::int64_t>(size) : kUnknownSize;
    };
    Shape shape;
    if (const auto sizes = graph_.constantAt(reshape.input(1))) {
      for (std::size_t i = 0; i < sizes->size(); ++i) shape.push_back(sizeAt(*sizes, i));
      return shape;
    }
    const Node& pack = graph_[reshape.input(1).node];
    if (pack.op != "Pack") return std::nullopt;
    for (const Edge& part : pack.inputs) {
      if (part.index == Edge::kControl) continue;
      const auto size = graph_.constantAt(part);
      shape.push_back(size && size->size() == 1 ? sizeAt(*size, 0) : kUnknownSize);
    }
    return shape;
  }

  /// The next node that gets the same number of values, or 0.
  [[nodiscard]] NodeId nextKeepingSize(NodeId from) const {
    for (const Use& use : graph_[from].uses) {
      const Node& node = graph_[use.node];
      if (!needed_[use.node] || use.input != 0 || node.input(0).index != 0) continue;
      if (node.is({"Identity", "Cast", "Reshape", "EnsureShape"})) return use.node;
      if (!node.is({"Mul", "RealDiv", "Sub", "Add", "AddV2"})) continue;
      if (const auto other = graph_.constantAt(node.input(1)); other && other->size() == 1) return use.node;
    }
    return 0;
  }

  void findShape(NodeId decoder, bool maySpill, bool batched, Decoding& decoding) const {
    constexpr int kMostHops = 50;
    NodeId at = nextKeepingSize(decoder);
    for (int hops = 0; hops < kMostHops && at != 0; ++hops, at = nextKeepingSize(at)) {
      const Node& node = graph_[at];
      if (!node.is({"Reshape", "EnsureShape"})) continue;
      const bool reshapes = node.op == "Reshape";
      auto shape = reshapes ? reshapeTarget(node) : declaredShape(node.attribute("shape").shape());
      if (!shape || (batched && shape->size() < 2)) continue;
      const bool spills = maySpill && reshapes && shape->size() > 1 && shape->front() == kUnknownSize &&
                          graph_.constantAt(node.input(1));
      if (spills || batched) shape->erase(shape->begin());
      const bool exact = elementCount(*shape).has_value();
      if (exact || !decoding.shape) {
        decoding.shape = shape;
        decoding.spillsIntoBatch = spills;
      }
      if (exact) return;
    }
  }

  const Graph& graph_;
  NodeSet needed_;
  std::size_t steps_ = 0;
};

}  // namespace

Parsing findParsing(const Graph& graph, std::span<const Port> inputs, std::span<const Port> outputs) {
  Parsing parsing;
  const auto isString = [](const Port& input) { return input.dtype == DType::String; };
  if (std::ranges::none_of(inputs, isString)) return parsing;
  std::vector<Port> fed(inputs.begin(), inputs.end());
  std::erase_if(fed, [](const Port& input) { return input.hasDefault; });
  Tracer tracer(graph, graph.neededFor(outputs, fed));
  std::set<std::pair<std::string, bool>> taken;
  for (const Port& input : inputs) {
    const NodeId source = graph.tensorNamed(input.tensor).node;
    if (!isString(input) || source == 0 || !parsing.input.empty()) continue;
    for (const Trail& trail : tracer.follow(graph[source].uses)) {
      const Node& node = graph[trail.at.node];
      if (!isParseOp(node) || trail.wrapping != Wrapping::None) continue;
      const bool single = !trail.looped && (trail.single || node.op.starts_with("ParseSingle"));
      parsing.input = input.name;
      parsing.single |= single;
      const bool sequence = node.op.find("Sequence") != std::string_view::npos;
      if (parsing.spec.op != ParseSpec::Op::SequenceExample)
        parsing.spec.op = sequence ? ParseSpec::Op::SequenceExample : ParseSpec::Op::Example;
      const bool batched = !single && !trail.looped && input.shape != Shape();
      for (ParsedFeature& feature : featuresParsedBy(graph, node)) {
        if (!taken.emplace(feature.spec.key, feature.spec.isList).second) continue;
        if (feature.dense >= 0 && feature.spec.type == FeatureType::Binary)
          feature.spec.decoding = tracer.decodingOf(trail.at.node, feature, batched);
        if (feature.fallback) parsing.defaults.emplace(feature.spec.key, std::move(*feature.fallback));
        parsing.spec.features.push_back(std::move(feature.spec));
      }
    }
  }
  std::ranges::stable_sort(parsing.spec.features, {}, &FeatureSpec::key);
  return parsing;
}

}  // namespace rs
