#include "core/model/graph/parsing.h"

#include <algorithm>
#include <unordered_set>

#include "core/base/text.h"
#include "core/model/graph/op_kinds.h"
#include "core/model/graph/value_trace.h"

namespace rs {
namespace {

/// Serialized records on their way through the graph, arriving at a node.
struct RecordPath {
  Use at;
  /// Whether a loop has taken them apart, and whether they were treated as one string before that.
  bool looped = false;
  bool single = false;
  bool scalar = false;
};

bool makesOne(const Graph& graph, const Node& node) {
  if (node.op == "EnsureShape") return declaredShape(node.attribute("shape").shape()) == Shape();
  if (node.op == "Reshape") {
    const auto shape = reshapeTarget(graph, node);
    return shape && elementCount(*shape) == 1;
  }
  if (node.op == "StridedSlice")
    return (node.attribute("shrink_axis_mask").i() & 1) != 0 && graph.constantAt(node.input(1));
  return node.is({"Pack", "ExpandDims"});
}

bool passesRecords(const Graph& graph, const Node& node, RecordPath& path) {
  if (node.op == "IdentityN") return true;
  // A TF1 loop passes its elements on through the TensorArray's flow, which is the third input.
  const bool old = node.is({"TensorArrayScatterV3", "TensorArrayReadV3"});
  if (path.at.input != (old ? 2 : 0)) return false;
  if (old || node.is({"TensorListFromTensor", "TensorListGetItem"})) return path.looped = path.scalar = true;
  if (!path.looped && makesOne(graph, node)) path.single = true;
  if (node.is({"Pack", "ExpandDims"})) path.scalar = false;
  if (node.op == "Squeeze" || node.attribute("shrink_axis_mask").i() != 0) path.scalar = true;
  if (node.op == "Reshape") path.scalar = reshapeTarget(graph, node) == Shape();
  if (node.op == "EnsureShape") path.scalar = makesOne(graph, node);
  return isIdentity(node) || node.is({"Reshape", "EnsureShape", "Squeeze", "ExpandDims", "StridedSlice"}) ||
         (node.op == "Pack" && node.attribute("N").i() == 1);
}

/// The parse ops that get the records of an input as they are.
std::vector<RecordPath> pathsToParsers(TraceState& state, NodeId input, bool scalar) {
  std::vector<RecordPath> pending;
  for (const Use& use : state.usesOf(input)) pending.push_back({.at = use, .scalar = scalar});
  std::vector<RecordPath> ends;
  std::unordered_set<NodeId> seen;
  for (std::size_t next = 0; next < pending.size() && ++state.steps < TraceState::kMaxSteps; ++next) {
    RecordPath path = pending[next];
    const Use at = path.at;
    const Node& node = state.graph[at.node];
    if (isParseOp(node) && at.input == 0) ends.push_back(path);
    if (!passesRecords(state.graph, node, path) || !seen.insert(at.node).second) continue;
    for (const Use& use : state.usesOf(at.node, node.op == "IdentityN" ? at.input : 0)) {
      path.at = use;
      pending.push_back(path);
    }
  }
  return ends;
}

class ParsingFinder {
 public:
  ParsingFinder(const Graph& graph, NodeSet needed) : state_{graph, std::move(needed), NodeSet(graph.size())} {}

  Parsing run(std::span<const Port> inputs) && {
    std::vector<RecordFlow> wholes;
    for (const Port& input : inputs) {
      const NodeId node = state_.graph.tensorNamed(input.tensor).node;
      if (node == 0) continue;
      const bool strings = input.dtype == DType::String;
      const bool layout = input.part == Port::Part::SparseIndices || input.part == Port::Part::SparseShape;
      if (!layout && !input.hasDefault)
        wholes.push_back({{}, state_.usesOf(node), strings ? std::vector<Use>() : state_.usesOf(node)});
      if (!strings || !parsing_.input.empty()) continue;
      for (const RecordPath& path : pathsToParsers(state_, node, input.shape == Shape())) addParser(input, path);
    }
    std::ranges::move(wholes, std::back_inserter(sources_));
    std::ranges::move(unjudgedOps(state_, sources_), std::back_inserter(parsing_.spec.unjudged));
    std::ranges::stable_sort(parsing_.spec.features, {}, &FeatureSpec::key);
    return std::move(parsing_);
  }

 private:
  void addParser(const Port& input, const RecordPath& path) {
    const NodeId parser = path.at.node;
    const Node& node = state_.graph[parser];
    const bool scalar = node.op.starts_with("ParseSingle") || (path.scalar && node.op.ends_with("V2"));
    const bool single = !path.looped && (path.single || node.op.starts_with("ParseSingle"));
    parsing_.input = input.name;
    parsing_.single |= single;
    const bool sequence = node.op.find("Sequence") != std::string_view::npos;
    if (parsing_.spec.op != ParseSpec::Op::SequenceExample)
      parsing_.spec.op = sequence ? ParseSpec::Op::SequenceExample : ParseSpec::Op::Example;
    const bool fixedBatch = !single && !path.looped && input.shape && input.shape->size() == 1;
    const Shape batch = scalar ? Shape() : Shape{fixedBatch ? std::max<std::int64_t>(1, input.shape->front()) : 1};

    std::vector<ParsedFeature> features = featuresParsedBy(state_.graph, node);
    // Left unjudged, a parser whose keys are computed is named like any other op.
    state_.judged[parser] = features.size() == featureCountOf(node);
    traceSparseFeatures(state_, parser, features);
    if (elementCount(batch) == 1) traceRaggedFeatures(state_, parser, features);
    for (const ParsedFeature& feature : features) addFeature(parser, features, feature, batch);
  }

  void addFeature(NodeId parser, std::span<const ParsedFeature> features, const ParsedFeature& feature,
                  const Shape& batch) {
    const std::string& key = feature.spec.key;
    const auto [place, isNew] = places_.try_emplace({key, feature.spec.isList}, parsing_.spec.features.size());
    if (isNew) parsing_.spec.features.push_back(feature.spec);
    if (isNew && feature.fallback) parsing_.defaults.emplace(key, *feature.fallback);
    FeatureSpec& spec = parsing_.spec.features[place->second];
    RecordFlow source{key, state_.usesOf(parser, feature)};
    if (spec.text() == feature.spec.text() && spec.partitions == feature.spec.partitions) {
      TraceEnds ends = traceValues(state_, parser, features, feature, batch, spec);
      source.numbers = std::move(ends.decoded);
      source.varying = std::move(ends.varying);
    } else {
      parsing_.spec.unjudged.push_back(
          {fmt::format("a second parse of {}, as {}", quoteName(key), feature.spec.text()), key});
    }
    if (spec.type != FeatureType::Binary) source.numbers = source.content;
    if (spec.form == FeatureSpec::Form::Fixed && !spec.required && !spec.ops.empty()) {
      if (feature.fallback) spec.defaultStrings = feature.fallback->strings;
      if (!feature.fallback)
        parsing_.spec.unjudged.push_back({"the decoding of the default of " + quoteName(key), key});
    }
    sources_.push_back(std::move(source));
  }

  TraceState state_;
  Parsing parsing_;
  /// By key and whether it is a list.
  std::map<std::pair<std::string, bool>, std::size_t> places_;
  std::vector<RecordFlow> sources_;
};

}  // namespace

Parsing findParsing(const Graph& graph, std::span<const Port> inputs, std::span<const Port> outputs) {
  std::vector<Port> fed(inputs.begin(), inputs.end());
  std::erase_if(fed, [](const Port& input) { return input.hasDefault; });
  return ParsingFinder(graph, graph.neededFor(outputs, fed)).run(inputs);
}

}  // namespace rs
