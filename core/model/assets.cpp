#include "core/model/assets.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/model/graph/effects.h"
#include "core/model/graph/graph.h"

namespace rs {
namespace {

/// The input at which the op takes a file's name.
std::optional<std::size_t> fileInputOf(const Node& node) {
  if (node.is({"InitializeTableFromTextFile", "InitializeTableFromTextFileV2"})) return 1;
  if (node.is({"ReadFile", "TextLineDataset", "CSVDataset", "CSVDatasetV2", "TFRecordDataset"})) return 0;
  return std::nullopt;
}

/// The constants outside functions that name files for the initializers.
std::vector<NodeId> fileNameNodes(const Graph& graph) {
  std::vector<NodeId> seeds;
  for (const std::string& name : tableInitializers(graph.meta())) seeds.push_back(graph.tensorNamed(name).node);
  const NodeSet needed = graph.upstream(std::move(seeds), [](NodeId) { return true; });
  std::vector<NodeId> readers;
  for (NodeId id = 1; id < graph.size(); ++id) {
    if (const auto input = needed[id] ? fileInputOf(graph[id]) : std::nullopt)
      readers.push_back(graph[id].input(*input).node);
  }
  const auto handsOn = [&](NodeId id) {
    return graph[id].is({"Identity", "PlaceholderWithDefault", "Reshape", "Const"});
  };
  std::erase_if(readers, std::not_fn(handsOn));
  const NodeSet naming = graph.upstream(std::move(readers), handsOn);
  std::vector<NodeId> constants;
  for (NodeId id = 1; id < graph.topEnd(); ++id) {
    const auto value = naming[id] && graph[id].op == "Const" ? graph.constantAt({id}) : std::nullopt;
    if (value && value->strings.size() == 1) constants.push_back(id);
  }
  return constants;
}

Result<Path> locateAsset(const Model& checkpoint, const std::string& named) {
  // The path may be that of another system, or of a bucket.
  const Path name = named.substr(named.find_last_of("/\\") + 1);
  const Path& folder = checkpoint.folder;
  for (const Path& place : {Path(named), folder / named, folder / name, folder / "assets" / name}) {
    if (std::error_code ignored; is_regular_file(place, ignored)) return absolute(place, ignored);
  }
  return fail(
      "the graph fills a lookup table from the file {}, which is neither there nor beside the checkpoint; copy "
      "it into {}",
      quoteName(named), folder.string());
}

}  // namespace

Result<std::map<std::string, Path>> checkpointAssets(const Model& checkpoint) {
  const Graph& graph = *checkpoint.graph;
  std::map<std::string, Path> assets;
  for (const NodeId id : fileNameNodes(graph)) {
    const auto file = locateAsset(checkpoint, graph[id].attribute("value").tensor().string_val_size() > 0
                                                  ? graph[id].attribute("value").tensor().string_val(0)
                                                  : "");
    if (!file) return fail(file);
    assets[graph[id].name() + ":0"] = *file;
  }
  return assets;
}

}  // namespace rs
