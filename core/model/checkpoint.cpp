#include "core/model/checkpoint.h"

#include <algorithm>

#include "core/base/output.h"
#include "core/base/text.h"
#include "core/model/graph/graph.h"
#include "core/model/model_folder.h"

namespace rs {
namespace {

Result<tf::MetaGraph> unpinnedGraph(const Model& checkpoint) {
  auto meta = readMetaGraph(checkpoint.file);
  if (!meta) return meta;
  for (tf::NodeDef& node : *meta->mutable_graph_def()->mutable_node()) node.clear_device();
  return meta;
}

void writeDeclaredShape(tf::TensorShape& declared, const std::optional<Shape>& shape) {
  declared.set_unknown_rank(!shape);
  for (const std::int64_t size : shape.value_or(Shape())) declared.add_dim()->set_size(size);
}

void declarePort(google::protobuf::Map<std::string, tf::TensorInfo>& infos, const Port& port) {
  // Python passes inputs by keyword, so ":0" is left out of their names.
  tf::TensorInfo& info = infos[withoutOutputZero(port.name)];
  info.set_name(port.tensor);
  if (port.dtype) info.set_dtype(static_cast<tf::DataType>(*port.dtype));
  writeDeclaredShape(*info.mutable_tensor_shape(), port.shape);
}

Status fixInput(tf::GraphDef& graph, const Port& input, const Array& value) {
  const std::string name = input.tensor.substr(0, input.tensor.rfind(':'));
  const auto node = std::ranges::find(*graph.mutable_node(), name, &tf::NodeDef::name);
  if (node == graph.mutable_node()->end() || !node->op().starts_with("Placeholder"))
    return fail("{} is no placeholder, so it cannot be given a fixed value", quoteName(input.name));
  node->set_op("Const");
  node->clear_input();
  node->clear_attr();
  const auto dtype = static_cast<tf::DataType>(value.dtype);
  (*node->mutable_attr())["dtype"].set_type(dtype);
  tf::Tensor& tensor = *(*node->mutable_attr())["value"].mutable_tensor();
  tensor.set_dtype(dtype);
  writeDeclaredShape(*tensor.mutable_tensor_shape(), value.shape);
  tensor.set_tensor_content(value.data);
  for (const std::string& text : value.strings) tensor.add_string_val(text);
  return {};
}

/// Lists the files as assets, whose paths a loader feeds in place of those in the graph. Gives each one's source by its
/// name.
std::map<std::string, Path> declareAssets(tf::MetaGraph& meta, const std::map<std::string, Path>& assets) {
  meta.clear_asset_file_def();
  meta.mutable_collection_def()->erase("saved_model_assets");
  std::map<std::string, Path> sources;
  for (const auto& [tensor, file] : assets) {
    std::string name = file.filename();
    for (int copy = 2; sources.try_emplace(name, file).first->second != file; ++copy)
      name = fmt::format("{}_{}", copy, file.filename().string());
    tf::Asset& asset = *meta.add_asset_file_def();
    asset.mutable_tensor_info()->set_name(tensor);
    asset.set_filename(name);
  }
  return sources;
}

Status copyAssets(const std::map<std::string, Path>& sources, const Path& folder) {
  for (const auto& [name, source] : sources) {
    std::error_code error;
    create_directories(folder, error);
    if (error || !copy_file(source, folder / name, error))
      return fail("cannot copy {}: {}", source.string(), error.message());
  }
  return {};
}

void initializeTablesOnLoad(tf::MetaGraph& meta, const std::vector<std::string>& initializers) {
  if (initializers.empty()) return;
  tf::NodeDef& node = *meta.mutable_graph_def()->add_node();
  node.set_name("recordscope_init_tables");
  node.set_op("NoOp");
  for (const std::string& name : initializers) node.add_input("^" + name);
  auto& nodes = *(*meta.mutable_collection_def())["saved_model_main_op"].mutable_node_list();
  nodes.Clear();
  nodes.add_value(node.name());
}

/// The endings of the files that hold the weights: ".index" and ".data-…".
Result<std::vector<std::string>> weightEndings(const Model& checkpoint) {
  std::vector<std::string> endings;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(checkpoint.folder, error), end; entry != end; entry.increment(error)) {
    const std::string ending = entry->path().extension();
    if (entry->path().stem() == checkpoint.file.stem() && (ending == ".index" || ending.starts_with(".data-")))
      endings.push_back(ending);
  }
  if (endings.size() >= 2 && std::ranges::count(endings, ".index") == 1) return endings;
  return fail("the weights are missing: {0}.index and {0}.data-… must lie beside the .meta file",
              checkpoint.path().string());
}

Status writeSavedModel(const Model& checkpoint, const tf::SavedModel& saved, const Path& folder,
                       const std::stop_token& stop) {
  std::error_code error;
  create_directories(folder / "variables", error);
  if (error) return fail("cannot write {}: {}", folder.parent_path().string(), error.message());
  if (saved.meta_graphs(0).has_saver_def()) {
    const auto endings = weightEndings(checkpoint);
    if (!endings) return fail(endings);
    for (const std::string& ending : *endings) {
      const Path source = checkpoint.path().string() + ending;
      if (!copy_file(source, folder / "variables" / ("variables" + ending), error))
        return fail("cannot copy {}: {}", source.string(), error.message());
      if (stop.stop_requested()) return fail("stopped; nothing was written");
    }
  }
  return writeFile(folder / kSavedModelFile, saved.SerializeAsString());
}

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
  const NodeSet needed = graph.upstream(std::move(seeds));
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

Result<tf::MetaGraph> readMetaGraph(const Path& file) {
  const Result<std::string> content = readFile(file, Model::kMaxFileSize);
  if (!content) return fail(content);
  tf::MetaGraph meta;
  if (const google::protobuf::LogSilencer quiet; meta.ParseFromString(*content) && meta.graph_def().node_size() > 0)
    return meta;
  return fail("{} holds no graph: it is {}", file.string(),
              content->empty() ? "empty" : "cut short, damaged or of another format");
}

Result<std::string> restorableGraph(const Model& checkpoint) {
  const auto meta = unpinnedGraph(checkpoint);
  if (!meta) return fail(meta);
  // The oldest checkpoints keep their weights in one file, named as the prefix.
  if (std::error_code ignored; meta->has_saver_def() && !exists(checkpoint.path(), ignored)) {
    if (const auto endings = weightEndings(checkpoint); !endings) return fail(endings);
  }
  return meta->graph_def().SerializeAsString();
}

Result<TableSetup> tableSetupOf(const Model& model) {
  const tf::MetaGraph& meta = model.graph->meta();
  if (model.kind == Model::Kind::Checkpoint)
    return checkpointAssets(model).map([&](const auto& assets) { return TableSetup{tableInitializers(meta), assets}; });
  const auto& collections = meta.collection_def();
  if (meta.signature_def().contains("__saved_model_init_op") || collections.contains("saved_model_main_op") ||
      collections.contains("legacy_init_op"))
    return TableSetup();
  std::vector<tf::Asset> assets(meta.asset_file_def().begin(), meta.asset_file_def().end());
  if (const auto listed = collections.find("saved_model_assets"); listed != collections.end()) {
    for (const auto& packed : listed->second.any_list().value()) {
      if (tf::Asset asset; asset.ParseFromString(packed.value())) assets.push_back(std::move(asset));
    }
  }
  TableSetup setup{tableInitializers(meta)};
  for (const tf::Asset& asset : assets)
    setup.assets[asset.tensor_info().name()] = model.folder / "assets" / Path(asset.filename()).filename();
  return setup;
}

Status exportCheckpoint(const Model& checkpoint, const Signature& signature,
                        const std::map<std::string, Array>& constants, const Path& folder,
                        const std::stop_token& stop) {
  if (checkpoint.kind != Model::Kind::Checkpoint) return fail("{} is a SavedModel already", checkpoint.folder.string());
  if (signature.outputs.empty()) return fail("the checkpoint has no likely outputs; name the tensors to fetch");
  const auto tables = tableSetupOf(checkpoint);
  if (!tables) return fail(tables);
  std::error_code ignored;
  create_directories((folder / "").parent_path().parent_path(), ignored);
  const auto target = OutputFolder::create(folder);
  if (!target) return fail(target);
  auto meta = unpinnedGraph(checkpoint);
  if (!meta) return fail(meta);

  meta->mutable_meta_info_def()->clear_tags();
  meta->mutable_meta_info_def()->add_tags("serve");
  meta->clear_signature_def();
  tf::SignatureDef& served = (*meta->mutable_signature_def())["serving_default"];
  served.set_method_name("tensorflow/serving/predict");
  for (const Port& output : signature.outputs) declarePort(*served.mutable_outputs(), output);
  for (const Port& input : signature.inputs) {
    if (const auto constant = constants.find(input.name); constant != constants.end()) {
      if (Status fixed = fixInput(*meta->mutable_graph_def(), input, constant->second); !fixed) return fixed;
    } else if (!input.hasDefault) {
      declarePort(*served.mutable_inputs(), input);
    }
  }
  initializeTablesOnLoad(*meta, tables->initializers);
  if (Status copied = copyAssets(declareAssets(*meta, tables->assets), (*target)->temporary() / "assets"); !copied)
    return copied;
  tf::SavedModel saved;
  saved.set_saved_model_schema_version(1);
  *saved.add_meta_graphs() = std::move(*meta);

  return writeSavedModel(checkpoint, saved, (*target)->temporary(), stop).and_then([&] { return (*target)->commit(); });
}

Result<std::map<std::string, Path>> checkpointAssets(const Model& checkpoint) {
  const Graph& graph = *checkpoint.graph;
  std::map<std::string, Path> assets;
  for (const NodeId id : fileNameNodes(graph)) {
    const auto& names = graph[id].attribute("value").tensor().string_val();
    const auto file = locateAsset(checkpoint, names.empty() ? "" : names[0]);
    if (!file) return fail(file);
    assets[graph[id].name() + ":0"] = *file;
  }
  return assets;
}

}  // namespace rs
