#include "core/model/graph/effects.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/model/graph/graph.h"

namespace rs {
namespace {

using NodeDefs = google::protobuf::RepeatedPtrField<tf::NodeDef>;

std::string_view producerName(std::string_view tensor) {
  if (tensor.starts_with('^')) tensor.remove_prefix(1);
  return tensor.substr(0, tensor.find(':'));
}

/// Finds the nodes that may run. Unlike `Graph`, it has no limit of depth or size, so none is missed.
class ReachableNodes {
 public:
  /// A node, with the graph or function that it is in.
  using Visit = absl::FunctionRef<void(const tf::NodeDef&, const NodeDefs&)>;

  explicit ReachableNodes(const tf::GraphDef& graph) : graph_(graph) {
    for (const tf::NodeDef& node : graph.node()) nodes_.emplace(node.name(), &node);
    for (const tf::FunctionDef& function : graph.library().function())
      functions_.emplace(function.signature().name(), &function);
  }

  void feed(const std::string& tensor) { fed_.insert({tensor, withoutOutputZero(tensor)}); }

  void need(const std::string& tensor) {
    const auto found = nodes_.find(producerName(tensor));
    if (found != nodes_.end() && !fed_.contains(tensor) && seen_.insert(found->second).second)
      pending_.emplace_back(found->second, &graph_.node());
  }

  /// Calls of functions are followed, and not visited.
  void forEach(Visit visit) {
    while (!pending_.empty()) {
      const auto [node, scope] = pending_.back();
      pending_.pop_back();
      if (!call(node->op())) visit(*node, *scope);
      for (const auto& [key, attribute] : node->attr()) {
        if (attribute.has_func()) call(attribute.func().name());
        for (const auto& function : attribute.list().func()) call(function.name());
      }
      if (scope != &graph_.node()) continue;
      for (const std::string& input : node->input()) need(input);
    }
  }

 private:
  /// False if there is no such function.
  bool call(std::string_view name) {
    const auto [first, end] = functions_.equal_range(name);
    for (auto each = first; each != end; ++each) {
      const tf::FunctionDef& function = *each->second;
      if (!seen_.insert(&function).second) continue;
      for (const tf::NodeDef& node : function.node_def()) pending_.emplace_back(&node, &function.node_def());
    }
    return first != end;
  }

  const tf::GraphDef& graph_;
  std::unordered_map<std::string_view, const tf::NodeDef*> nodes_;
  std::unordered_multimap<std::string_view, const tf::FunctionDef*> functions_;
  std::unordered_set<std::string> fed_;
  std::unordered_set<const void*> seen_;
  std::vector<std::pair<const tf::NodeDef*, const NodeDefs*>> pending_;
};

/// `Dataset.cache()` with no file name keeps its elements in memory.
bool cachesInMemory(const tf::NodeDef& cache, const NodeDefs& scope) {
  if (cache.input_size() < 2) return false;
  const auto name = std::ranges::find(scope, producerName(cache.input(1)), &tf::NodeDef::name);
  if (name == scope.end()) return false;
  const Node constant{name->op(), &*name};
  const tf::Tensor& value = constant.attribute("value").tensor();
  return constant.op == "Const" && constant.attribute("value").has_tensor() && value.tensor_content().empty() &&
         std::ranges::all_of(value.string_val(), &std::string::empty);
}

bool writesFiles(const Node& node, const NodeDefs& scope) {
  if (node.is({"CacheDataset", "CacheDatasetV2"})) return !cachesInMemory(*node.definition, scope);
  if (node.op == "PrintV2") return node.attribute("output_stream").s().starts_with("file://");
  if (!node.attribute("debug_urls").list().s().empty()) return true;
  if (node.op.starts_with("Write") && node.op.ends_with("Summary")) return true;
  // DatasetFromGraph runs a graph that is hidden in a string, and may hold any of the others.
  return node.is({"WriteFile", "Save", "SaveV2", "SaveSlices", "MergeV2Checkpoints", "CreateSummaryFileWriter",
                  "CreateSummaryDbWriter", "ImportEvent", "SaveDataset", "SaveDatasetV2", "SnapshotDataset",
                  "SnapshotDatasetV2", "DistributedSave", "DatasetToTFRecord", "ExperimentalDatasetToTFRecord",
                  "DatasetFromGraph", "DumpTensor", "CalibrationStatisticsSaver"});
}

bool changesVariables(const Node& node) {
  for (const std::string_view start : {"Assign", "Apply", "SparseApply", "ResourceApply", "ResourceSparseApply",
                                       "ResourceScatter", "LookupTableInsert", "LookupTableRemove"}) {
    if (node.op.starts_with(start)) return true;
  }
  // ScatterNd and ScatterNdNonAliasingAdd make a new tensor.
  if (node.op.starts_with("Scatter")) return !node.is({"ScatterNd", "ScatterNdNonAliasingAdd"});
  return node.is({"StridedSliceAssign", "ResourceStridedSliceAssign", "CountUpTo", "ResourceCountUpTo", "RngSkip",
                  "RngReadAndSkip"});
}

Effects effectsIn(ReachableNodes& reach) {
  std::set<std::string> writes;
  std::set<std::string> needPython;
  bool changesState = false;
  reach.forEach([&](const tf::NodeDef& definition, const NodeDefs& scope) {
    const Node node{definition.op(), &definition};
    if (writesFiles(node, scope)) writes.insert(definition.op());
    if (node.is({"PyFunc", "PyFuncStateless", "EagerPyFunc"})) needPython.insert(definition.op());
    changesState |= changesVariables(node);
  });
  return {{writes.begin(), writes.end()}, {needPython.begin(), needPython.end()}, changesState};
}

/// The names of the nodes in a collection.
std::vector<std::string> collection(const tf::MetaGraph& meta, const char* key) {
  const auto found = meta.collection_def().find(key);
  if (found == meta.collection_def().end()) return {};
  std::vector<std::string> names;
  for (const std::string& name : found->second.node_list().value()) names.push_back(name.substr(0, name.find(':')));
  return names;
}

}  // namespace

std::vector<std::string> tableInitializers(const tf::MetaGraph& meta) {
  return collection(meta, "table_initializer");
}

Effects effectsOf(const tf::MetaGraph& meta, std::span<const Port> outputs, std::span<const Port> fed) {
  ReachableNodes reach(meta.graph_def());
  for (const Port& input : fed) {
    if (!input.hasDefault) reach.feed(input.tensor);
  }
  for (const Port& output : outputs) reach.need(output.tensor);
  return effectsIn(reach);
}

std::vector<std::string> writesOnLoad(const tf::MetaGraph& meta) {
  ReachableNodes reach(meta.graph_def());
  reach.need(meta.saver_def().restore_op_name());
  if (const auto init = meta.signature_def().find("__saved_model_init_op"); init != meta.signature_def().end()) {
    for (const auto& [name, output] : init->second.outputs()) reach.need(output.name());
  }
  for (const auto& names :
       {collection(meta, "saved_model_main_op"), collection(meta, "legacy_init_op"), tableInitializers(meta)}) {
    for (const std::string& name : names) reach.need(name);
  }
  return effectsIn(reach).writes;
}

std::vector<std::string> opsUsedBy(const tf::MetaGraph& meta) {
  ReachableNodes reach(meta.graph_def());
  for (const tf::NodeDef& node : meta.graph_def().node()) reach.need(node.name());
  std::set<std::string> ops;
  reach.forEach([&](const tf::NodeDef& node, const NodeDefs&) { ops.insert(node.op()); });
  return {ops.begin(), ops.end()};
}

}  // namespace rs
