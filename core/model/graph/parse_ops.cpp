#include "core/model/graph/parse_ops.h"

#include <algorithm>

namespace rs {
namespace {

using Keys = std::vector<std::string>;

/// The keys of an Example's features, of a SequenceExample's context, or of its lists.
struct KeyGroup {
  Keys sparse;
  Keys dense;
  Keys ragged;
};

struct OpKeys {
  KeyGroup plain;
  KeyGroup lists;
  /// The input that holds the first dense default.
  std::size_t defaults = 0;
  Keys optionalLists;
};

class KeyReader {
 public:
  KeyReader(const Graph& graph, const Node& node) : graph_(graph), node_(node) {}

  OpKeys read() {
    if (node_.op == "ParseExampleV2") return {{inInput(2), inInput(3), inInput(4)}, {}, 5};
    if (node_.op == "ParseSingleExample") return {inAttributes(""), {}, 1};
    if (node_.op == "ParseExample") return {{oneEach("Nsparse"), oneEach("Ndense")}, {}, next_};
    if (node_.op == "ParseSequenceExample") {
      return {inAttributes("context_"), inAttributes("feature_list_"), 2,
              inAttribute("feature_list_dense_missing_assumed_empty")};
    }
    if (node_.op == "ParseSingleSequenceExample") {
      return {{oneEach("Ncontext_sparse"), oneEach("Ncontext_dense")},
              {oneEach("Nfeature_list_sparse"), oneEach("Nfeature_list_dense")},
              next_,
              inInput(1)};
    }
    OpKeys keys{{inInput(2), inInput(3), inInput(4)}, {inInput(5), inInput(6), inInput(7)}, 9};
    const Array optional = graph_.constantAt(node_.input(8)).value_or(Array());
    for (std::size_t i = 0; i < std::min(optional.size(), keys.lists.dense.size()); ++i) {
      if (optional.number(i) != 0) keys.optionalLists.push_back(keys.lists.dense[i]);
    }
    return keys;
  }

 private:
  [[nodiscard]] Keys inInput(std::size_t position) const {
    return graph_.constantAt(node_.input(position)).value_or(Array()).strings;
  }

  [[nodiscard]] Keys inAttribute(const std::string& name) const {
    const auto& keys = node_.attribute(name).list().s();
    return {keys.begin(), keys.end()};
  }

  [[nodiscard]] KeyGroup inAttributes(const std::string& prefix) const {
    return {inAttribute(prefix + "sparse_keys"), inAttribute(prefix + "dense_keys")};
  }

  Keys oneEach(const std::string& countName) {
    Keys keys;
    for (std::int64_t i = 0; i < node_.attribute(countName).i() && next_ < node_.inputs.size(); ++i) {
      const Keys one = inInput(next_++);
      keys.push_back(one.empty() ? "" : one.front());
    }
    return keys;
  }

  const Graph& graph_;
  const Node& node_;
  std::size_t next_ = 2;
};

/// One feature for each key, with the types in the attribute of that name.
std::vector<ParsedFeature> typedFeatures(const Node& node, const Keys& keys, const std::string& typesName,
                                         FeatureSpec::Form form, const std::string& outputName, int firstOutput) {
  std::vector<ParsedFeature> features;
  const auto& types = node.attribute(typesName).list().type();
  for (int i = 0; i < std::min<int>(types.size(), std::ssize(keys)); ++i) {
    FeatureType type = types[i] == tf::DT_STRING ? FeatureType::Binary : FeatureType::Float;
    if (types[i] == tf::DT_INT64) type = FeatureType::Int64;
    features.push_back({{.key = keys[i], .type = type, .form = form}, {}, outputName, i, firstOutput + i});
  }
  return features;
}

Shape listedShape(const Node& node, const std::string& name, int position) {
  const auto& shapes = node.attribute(name).list().shape();
  return position < shapes.size() ? declaredShape(shapes[position]).value_or(Shape()) : Shape();
}

/// A default that does not fit is found only when the op runs. Python reshapes any that is not a tensor already.
std::string refusalOfDefault(const FeatureSpec& spec, const Array& fallback, bool reshaped) {
  if (spec.form == FeatureSpec::Form::Rows)
    return fallback.size() == 1 ? "" : fmt::format("it pads with {}, not one", counted(fallback.size(), "value"));
  if (reshaped ? fallback.size() == elementCount(spec.shape) : fallback.shape == spec.shape) return {};
  return fmt::format("its default has the shape {}, not {}", shapeCode(fallback.shape), shapeCode(spec.shape));
}

}  // namespace

std::size_t featureCountOf(const Node& node) {
  std::size_t count = 0;
  for (const char* types : {"Tdense", "sparse_types", "ragged_value_types", "Tcontext_dense", "context_sparse_types",
                            "context_ragged_value_types", "feature_list_dense_types", "feature_list_sparse_types",
                            "feature_list_ragged_value_types"})
    count += node.typeCount(types);
  return count;
}

bool isParseOp(const Node& node) {
  return node.is({"ParseExample", "ParseExampleV2", "ParseSingleExample", "ParseSequenceExample",
                  "ParseSequenceExampleV2", "ParseSingleSequenceExample"});
}

std::vector<ParsedFeature> featuresParsedBy(const Graph& graph, const Node& node) {
  using enum FeatureSpec::Form;
  const OpKeys keys = KeyReader(graph, node).read();
  const bool sequence = node.op.find("Sequence") != std::string_view::npos;
  const std::string prefix = sequence ? "context_" : "";

  const std::string denseTypes = sequence ? "Tcontext_dense" : "Tdense";
  // The results are: sparse indices, values and shapes; dense values; ragged values and splits. Then the lists' own.
  const int sparse = node.typeCount(prefix + "sparse_types");
  const int firstRagged = 3 * sparse + node.typeCount(denseTypes);
  const int firstOfLists = firstRagged + 2 * node.typeCount(prefix + "ragged_value_types");
  const int sparseLists = node.typeCount("feature_list_sparse_types");

  auto features = typedFeatures(node, keys.plain.dense, denseTypes, Fixed, prefix + "dense_values", 3 * sparse);
  for (ParsedFeature& feature : features) {
    Shape& shape = feature.spec.shape = listedShape(node, prefix + "dense_shapes", feature.place);
    if (!shape.empty() && shape.front() == kUnknownSize) {
      shape.erase(shape.begin());
      feature.spec.form = Rows;
    }
    const Edge fallback = node.input(keys.defaults + feature.place);
    feature.fallback = graph.constantAt(fallback);
    if (feature.fallback && feature.fallback->size() == 0) {
      feature.spec.required = feature.spec.form == Fixed;
      feature.fallback.reset();
    }
    if (feature.fallback)
      feature.spec.refusal = refusalOfDefault(feature.spec, *feature.fallback, graph[fallback.node].op != "Const");
  }
  const auto add = [&](std::vector<ParsedFeature> more, bool lists) {
    for (ParsedFeature& feature : more) features.emplace_back(std::move(feature)).spec.isList = lists;
  };
  add(typedFeatures(node, keys.plain.sparse, prefix + "sparse_types", Sparse, prefix + "sparse_values", sparse), false);
  add(typedFeatures(node, keys.plain.ragged, prefix + "ragged_value_types", Ragged, prefix + "ragged_values",
                    firstRagged),
      false);

  const int firstDenseList = firstOfLists + 3 * sparseLists;
  auto lists = typedFeatures(node, keys.lists.dense, "feature_list_dense_types", Rows, "feature_list_dense_values",
                             firstDenseList);
  for (ParsedFeature& list : lists) {
    list.spec.shape = listedShape(node, "feature_list_dense_shapes", list.place);
    list.spec.required = std::ranges::count(keys.optionalLists, list.spec.key) == 0;
  }
  add(std::move(lists), true);
  add(typedFeatures(node, keys.lists.sparse, "feature_list_sparse_types", Sparse, "feature_list_sparse_values",
                    firstOfLists + sparseLists),
      true);
  // Each dense list has a second result, its lengths.
  add(typedFeatures(node, keys.lists.ragged, "feature_list_ragged_value_types", Ragged, "feature_list_ragged_values",
                    firstDenseList + 2 * node.typeCount("feature_list_dense_types")),
      true);
  std::erase_if(features, [](const ParsedFeature& feature) { return feature.spec.key.empty(); });
  return features;
}

}  // namespace rs
