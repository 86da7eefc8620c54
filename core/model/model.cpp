#include "core/model/model.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "core/base/text.h"
#include "core/model/model_folder.h"
#include "core/proto/saved_model.pb.h"

namespace rs {
namespace {

std::optional<Shape> declaredShape(const tf::TensorShape& declared) {
  if (declared.unknown_rank()) return std::nullopt;
  Shape shape;
  for (const auto& dim : declared.dim()) shape.push_back(std::max(dim.size(), kUnknownSize));
  return shape;
}

void addPorts(const std::string& name, const tf::TensorInfo& info, std::vector<Port>& ports) {
  const auto dtype = dtypeNumbered(info.dtype());
  if (info.has_coo_sparse()) {
    const auto& parts = info.coo_sparse();
    ports.push_back({name + "/dense_shape", parts.dense_shape_tensor_name(), DType::Int64, Shape{kUnknownSize}});
    ports.push_back({name + "/indices", parts.indices_tensor_name(), DType::Int64, Shape(2, kUnknownSize)});
    ports.push_back({name + "/values", parts.values_tensor_name(), dtype, Shape{kUnknownSize}});
  } else if (info.has_composite_tensor()) {
    int index = 0;
    for (const auto& part : info.composite_tensor().components()) {
      addPorts(fmt::format("{}/{}", name, index++), part, ports);
    }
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
const tf::MetaGraph& graphToServe(const tf::SavedModel& saved) {
  return *std::ranges::min_element(saved.meta_graphs(), {}, [](const tf::MetaGraph& graph) {
    const auto& tags = graph.meta_info_def().tags();
    return std::ranges::find(tags, "serve") == tags.end() ? INT32_MAX : tags.size();
  });
}

template <class Named>
std::string tickedNames(const std::vector<Named>& items) {
  return absl::StrJoin(items, ", ", [](std::string* out, const Named& item) { *out += ticked(item.name); });
}

}  // namespace

std::string portTypeText(const Port& port) {
  const std::string_view type = port.dtype ? dtypeName(*port.dtype) : "other";
  return port.shape ? fmt::format("{} {}", type, shapeText(*port.shape)) : fmt::format("{}, any shape", type);
}

Status Signature::takesRecords() const {
  const auto refuse = [&](const std::string& taken) {
    return fail("signature {} takes {}, not serialized Examples", ticked(name), taken);
  };
  if (inputs.empty()) return refuse("no input");
  if (inputs.size() > 1) return refuse(fmt::format("{} inputs ({})", inputs.size(), tickedNames(inputs)));
  const Port& input = inputs.front();
  const auto fitsOne = [](std::int64_t size) { return size == 1 || size == kUnknownSize; };
  if (input.dtype == DType::String && std::ranges::all_of(input.shape.value_or(Shape{}), fitsOne)) return {};
  return refuse(fmt::format("{} ({})", ticked(input.name), portTypeText(input)));
}

Result<Model> Model::open(const Path& path) {
  const Result<Path> found = findModelFolder(path);
  if (!found) return fail(found);
  const Path file = *found / kSavedModelFile;
  std::error_code error;
  Model model{.folder = std::filesystem::canonical(*found, error)};
  if (!error) model.modified = last_write_time(file, error);
  if (error) return fail("cannot read {}: {}", file.string(), error.message());

  const Result<std::string> content = readFile(file, kMaxFileSize);
  if (!content) return fail(content);
  tf::SavedModel saved;
  if (const google::protobuf::LogSilencer quiet; !saved.ParseFromString(*content) || saved.meta_graphs().empty()) {
    return fail("{} is not a SavedModel: it is {}", file.string(),
                content->empty() ? "empty" : "cut short, damaged or of another format");
  }

  const tf::MetaGraph& graph = graphToServe(saved);
  model.tags.assign(graph.meta_info_def().tags().begin(), graph.meta_info_def().tags().end());
  for (const auto& [name, definition] : graph.signature_def()) {
    if (name.starts_with("__saved_model_")) continue;
    model.signatures.push_back({name, portsOf(definition.inputs()), portsOf(definition.outputs())});
  }
  std::ranges::sort(model.signatures, {}, &Signature::name);
  return model;
}

Result<Signature> Model::signature(std::string_view name) const {
  if (signatures.empty()) return fail("{} has no signatures; export it with one", folder.string());
  if (name.empty()) {
    return std::ranges::min(signatures, {}, [](const Signature& each) {
      return std::pair(!each.takesRecords().has_value(), each.name != "serving_default");
    });
  }
  const auto found = std::ranges::find(signatures, name, &Signature::name);
  if (found != signatures.end()) return *found;
  return fail("{} has no signature {}; it has {}", folder.string(), ticked(name), tickedNames(signatures));
}

}  // namespace rs
