#include "core/model/model.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/model/checkpoint.h"
#include "core/model/graph/graph.h"
#include "core/model/graph/training_graph.h"
#include "core/model/model_folder.h"
#include "core/proto/text_format.h"
#include "core/storage/address.h"
#include "core/storage/remote/staging.h"

namespace rs {
namespace {

void addPorts(const std::string& name, const tf::TensorInfo& info, std::vector<Port>& ports) {
  const auto dtype = dtypeNumbered(info.dtype());
  if (info.has_coo_sparse()) {
    const auto& parts = info.coo_sparse();
    ports.push_back({name + "/dense_shape", parts.dense_shape_tensor_name(), DType::Int64, Shape{kUnknownSize},
                     Port::Part::SparseShape});
    ports.push_back({name + "/indices", parts.indices_tensor_name(), DType::Int64, Shape(2, kUnknownSize),
                     Port::Part::SparseIndices});
    ports.push_back(
        {name + "/values", parts.values_tensor_name(), dtype, Shape{kUnknownSize}, Port::Part::SparseValues});
  } else if (info.has_composite_tensor()) {
    int index = 0;
    for (const auto& part : info.composite_tensor().components())
      addPorts(fmt::format("{}/{}", name, index++), part, ports);
  } else {
    ports.push_back({name, info.name(), dtype, declaredShape(info.tensor_shape())});
  }
}

std::vector<Port> portsOf(const google::protobuf::Map<std::string, tf::TensorInfo>& infos) {
  std::vector<Port> ports;
  for (const auto& [name, info] : infos) addPorts(name, info, ports);
  std::ranges::sort(ports, {}, &Port::name);
  return ports;
}

/// A graph tagged only "serve" runs on a CPU; one that is also tagged "gpu" or "tpu" may not.
tf::MetaGraph& graphToServe(tf::SavedModel& saved) {
  return *std::ranges::min_element(*saved.mutable_meta_graphs(), {}, [](const tf::MetaGraph& graph) {
    const auto& tags = graph.meta_info_def().tags();
    return std::ranges::find(tags, "serve") == tags.end() ? INT32_MAX : tags.size();
  });
}

Result<tf::MetaGraph> readServingGraph(const Path& file) {
  const Result<std::string> content = readFile(file, Model::kMaxFileSize);
  if (!content) return fail(content);
  tf::SavedModel saved;
  const google::protobuf::LogSilencer quiet;
  if (file.extension() == ".pbtxt") {
    if (const Status parsed = parseTextFormat(*content, saved); !parsed)
      return fail("{} is not a SavedModel: {}", file.string(), parsed.error().message);
  } else if (!saved.ParseFromString(*content)) {
    saved.Clear();
  }
  if (!saved.meta_graphs().empty()) return std::move(graphToServe(saved));
  return fail("{} is not a SavedModel: it is {}", file.string(),
              content->empty() ? "empty" : "cut short, damaged or of another format");
}

/// A signature may offer, beside its placeholders, tensors that the graph computes from them.
void markComputedInputs(const Graph& graph, std::vector<Port>& inputs) {
  std::vector<NodeId> placeholders;
  for (const Port& input : inputs) {
    const NodeId node = graph.tensorNamed(input.tensor).node;
    if (graph[node].op == "Placeholder") placeholders.push_back(node);
  }
  const NodeSet computed = graph.downstream(std::move(placeholders));
  for (Port& input : inputs) {
    const NodeId node = graph.tensorNamed(input.tensor).node;
    input.hasDefault =
        graph[node].is({"PlaceholderWithDefault", "Const"}) || (computed[node] && graph[node].op != "Placeholder");
  }
}

Effects signatureEffects(const Model& model, const Signature& signature) {
  Effects effects = effectsOf(model.graph->meta(), signature.outputs, signature.inputs);
  std::set<std::string> writes(effects.writes.begin(), effects.writes.end());
  writes.insert(model.loadWrites.begin(), model.loadWrites.end());
  effects.writes.assign(writes.begin(), writes.end());
  return effects;
}

Result<std::vector<Signature>> signaturesOf(const Model& model) {
  const Graph& graph = *model.graph;

  // Each costs a walk of the graph.
  constexpr std::size_t kMaxSignatures = 1000;
  std::vector<Signature> signatures;
  if (model.kind == Model::Kind::Checkpoint) {
    signatures.push_back({"checkpoint", trainingInputs(graph), likelyOutputs(graph)});
  } else {
    for (const auto& [name, definition] : graph.meta().signature_def()) {
      if (name.starts_with("__saved_model_")) continue;
      signatures.push_back({name, portsOf(definition.inputs()), portsOf(definition.outputs())});
    }
  }
  if (signatures.size() > kMaxSignatures)
    return fail("the model has {} signatures; the limit is {}", grouped(signatures.size()), grouped(kMaxSignatures));
  for (Signature& each : signatures) {
    if (model.kind == Model::Kind::SavedModel) markComputedInputs(graph, each.inputs);
    each.parsing = findParsing(graph, each.inputs, each.outputs);
    each.effects = signatureEffects(model, each);
  }
  std::ranges::sort(signatures, {}, &Signature::name);
  return signatures;
}

/// One of `known`, or else any tensor of the graph, under the name as it was typed.
Result<Port> portTyped(const Graph& graph, std::span<const Port> known, const std::string& typed) {
  if (const auto found = std::ranges::find(known, typed, &Port::name); found != known.end()) return *found;
  const Edge tensor = graph.tensorNamed(typed);
  if (tensor.node == 0) return fail("the model has no tensor {}; it offers {}", quoteName(typed), portNames(known));
  Port port = graph.portOf(tensor);
  port.name = typed;
  return port;
}

/// The inputs that are named in `fed`, and those others that the outputs need.
Result<std::vector<Port>> neededInputs(const Graph& graph, const Signature& whole, std::span<const std::string> fed) {
  std::vector<Port> chosen;
  for (const std::string& name : fed) {
    const auto port = portTyped(graph, whole.inputs, name);
    if (!port) return fail(port);
    if (std::ranges::count(chosen, port->tensor, &Port::tensor) == 0) chosen.push_back(*port);
  }
  std::vector<Port> all = chosen;
  std::ranges::copy_if(whole.inputs, std::back_inserter(all),
                       [&](const Port& port) { return std::ranges::count(chosen, port.tensor, &Port::tensor) == 0; });
  std::vector<Port> cuts = chosen;
  std::ranges::copy_if(whole.inputs, std::back_inserter(cuts), [](const Port& port) { return !port.hasDefault; });
  const NodeSet needed = graph.neededFor(whole.outputs, cuts);
  const auto isUnread = [&](const Port& port) {
    const Edge tensor = graph.tensorNamed(port.tensor);
    return std::ranges::count(whole.outputs, port.tensor, &Port::tensor) == 0 &&
           std::ranges::none_of(graph[tensor.node].uses, [&](const Use& use) {
             return needed[use.node] && graph[use.node].input(use.input).index == tensor.index;
           });
  };
  all.erase(std::remove_if(all.begin() + std::ssize(chosen), all.end(), isUnread), all.end());
  std::ranges::sort(all, {}, &Port::name);
  return all;
}

}  // namespace

std::string portNames(std::span<const Port> ports) {
  return quoteNames(ports, &Port::name);
}

std::string opsText(std::span<const std::string> ops) {
  return (ops.size() == 1 ? "the op " : "the ops ") + quoteNames(ops);
}

const Port* Signature::recordInput() const {
  const auto found = std::ranges::find(inputs, parsing.input, &Port::name);
  return parsing.input.empty() || found == inputs.end() ? nullptr : &*found;
}

bool Signature::batches() const {
  const auto isOpen = [](const Port& port) {
    return !port.shape || (!port.shape->empty() && port.shape->front() == kUnknownSize);
  };
  if (const Port* records = recordInput()) return !parsing.single && isOpen(*records);
  return std::ranges::any_of(inputs, isOpen);
}

Result<Model> Model::open(const Path& path, const std::stop_token& stop, const std::function<void(double)>& onFetched) {
  const FileSystemPtr fileSystem = fileSystemOf(path);
  const Result<Path> file = locateModel(*fileSystem, publicName(path.native()), stop);
  if (!file) return fail(file);
  if (fileSystem->isRemote()) {
    auto copy = filesOfModel(*fileSystem, *file, stop)
                    .and_then([&](const std::vector<Path>& files) {
                      return stageFiles(*fileSystem, file->parent_path(), files, stop, onFetched);
                    })
                    .and_then([&](const Path& folder) { return open(folder / file->filename()); });
    if (copy) copy->remoteFolder = file->parent_path();
    return copy;
  }
  std::error_code error;
  Model model{.kind = file->extension() == ".meta" ? Kind::Checkpoint : Kind::SavedModel,
              .folder = std::filesystem::canonical(file->has_parent_path() ? file->parent_path() : ".", error)};
  model.file = model.folder / file->filename();
  if (!error) model.modified = last_write_time(model.file, error);
  if (error) return fail("cannot read {}: {}", file->string(), error.message());

  auto meta = model.kind == Kind::Checkpoint ? readMetaGraph(*file) : readServingGraph(*file);
  if (!meta) return fail(meta);
  model.tags.assign(meta->meta_info_def().tags().begin(), meta->meta_info_def().tags().end());
  model.graph = std::make_shared<Graph>(std::move(*meta));
  model.loadWrites = writesOnLoad(model.graph->meta());
  auto signatures = signaturesOf(model);
  if (!signatures) return fail(signatures);
  model.signatures = std::move(*signatures);
  return model;
}

Status Model::permits(std::span<const std::string> writes) const {
  if (writes.empty() || allowWrites) return {};
  return fail("the model writes or deletes files, with {}, so it is not run unless you allow that", opsText(writes));
}

std::vector<Path> Model::files() const {
  std::vector<Path> all = opLibraries;
  all.push_back(file);
  const auto addFilesIn = [&](const Path& top, const std::string& prefix) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(top, error), end; entry != end; entry.increment(error)) {
      if (entry->path().filename().native().starts_with(prefix)) all.push_back(entry->path());
    }
  };
  if (kind == Kind::SavedModel) {
    all.push_back(folder / "fingerprint.pb");
    for (const char* part : {"variables", "assets", "assets.extra"}) addFilesIn(folder / part, "");
    return all;
  }
  all.insert(all.end(), {folder / "checkpoint", path()});
  for (const char* ending : {".index", ".data-"}) addFilesIn(folder, file.stem().string() + ending);
  for (const auto& [tensor, asset] : checkpointAssets(*this).value_or(std::map<std::string, Path>()))
    all.push_back(asset);
  return all;
}

Path Model::path() const {
  return kind == Kind::Checkpoint ? folder / file.stem() : folder;
}

Path Model::origin() const {
  if (remoteFolder.empty()) return path();
  return kind == Kind::Checkpoint ? remoteFolder / file.stem() : remoteFolder;
}

Result<Signature> Model::signature(std::string_view name) const {
  if (signatures.empty()) return fail("{} has no signatures; export it with one", folder.string());
  if (name.empty()) {
    return std::ranges::min(signatures, {}, [](const Signature& each) {
      return std::pair(each.recordInput() == nullptr || each.inputs.size() > 1, each.name != "serving_default");
    });
  }
  const auto found = std::ranges::find(signatures, name, &Signature::name);
  if (found != signatures.end()) return *found;
  return fail("{} has no signature {}; it has {}", folder.string(), quoteName(name),
              quoteNames(signatures, &Signature::name));
}

Result<Signature> Model::narrowed(std::string_view name, std::span<const std::string> fetches,
                                  std::span<const std::string> fed) const {
  auto chosen = signature(name);
  if (!chosen || (fetches.empty() && kind == Kind::SavedModel)) return chosen;
  std::vector<Port> outputs;
  for (const std::string& fetch : fetches) {
    const auto port = portTyped(*graph, chosen->outputs, fetch);
    if (!port) return fail(port);
    if (std::ranges::count(outputs, fetch, &Port::name) == 0) outputs.push_back(*port);
  }
  if (!outputs.empty()) chosen->outputs = std::move(outputs);
  if (kind == Kind::Checkpoint) {
    auto inputs = neededInputs(*graph, *chosen, fed);
    if (!inputs) return fail(inputs);
    chosen->inputs = std::move(*inputs);
  }
  if (Parsing parsing = findParsing(*graph, chosen->inputs, chosen->outputs);
      kind == Kind::Checkpoint || !parsing.input.empty())
    chosen->parsing = std::move(parsing);
  chosen->effects = signatureEffects(*this, *chosen);
  return chosen;
}

std::string portTypeText(const Port& port) {
  const std::string_view type = port.dtype ? dtypeName(*port.dtype) : "other";
  if (port.part != Port::Part::Whole && !port.shape) return fmt::format("{}, sparse", type);
  return port.shape ? fmt::format("{} {}", type, shapeText(*port.shape)) : fmt::format("{}, any shape", type);
}

}  // namespace rs
