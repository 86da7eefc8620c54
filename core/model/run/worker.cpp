#include "core/model/run/worker.h"

#include "core/base/child_process.h"
#include "core/base/files.h"
#include "core/model/checkpoint.h"
#include "core/model/graph/graph.h"
#include "core/model/run/library.h"

namespace rs {
namespace {

/// Whether an array from the worker can be indexed safely.
bool isWhole(const Array& array) {
  const auto count = elementCount(array.shape);
  if (!count || !dtypeNumbered(static_cast<std::int64_t>(array.dtype))) return false;
  if (array.dtype == DType::String) return array.strings.size() == *count;
  return array.data.size() / dtypeSize(array.dtype) == *count;
}

/// TensorFlow follows an unregistered op's name with this host's name and advice for Python.
Error loadFailure(const std::string& message) {
  constexpr std::string_view kUnregistered = "Op type not registered '";
  const std::size_t found = message.find(kUnregistered);
  if (found == std::string::npos) return {message};
  const std::size_t name = found + kUnregistered.size();
  return {
      fmt::format("it uses the op {}, which this TensorFlow does not have. Add the op library (.so) that defines it",
                  message.substr(name, message.find('\'', name) - name)),
      Remedy::LoadOps};
}

}  // namespace

Status Worker::load(const Model& model, const std::stop_token& stop) {
  if (Status allowed = model.permits(model.loadWrites); !allowed) return allowed;
  const auto identity = [](const Model& each) { return std::tie(each.file, each.modified, each.opLibraries); };
  if (loaded_ && identity(*loaded_) == identity(model) && processId()) return {};
  unload();
  // What is known of its ops would be about another graph.
  if (std::error_code ignored; last_write_time(model.file, ignored) != model.modified)
    return fail("{} has changed or gone since it was read; choose the model again", model.file.string());
  Status ready = start(model.opLibraries, stop).and_then([&] {
    if (model.kind == Model::Kind::Checkpoint) return restore(model, stop);
    return demand(protocol::encode(protocol::Kind::Load, protocol::Load{model.folder, model.tags}), model.folder, stop);
  });
  if (ready) ready = fillTables(model, stop);
  if (ready) {
    loaded_ = model;
  } else {
    process_.reset();
  }
  return ready;
}

void Worker::unload() {
  loaded_.reset();
  process_.reset();
}

Status Worker::reset(const std::stop_token& stop) {
  if (!loaded_) return fail("no model is loaded");
  const Model model = *loaded_;
  if (!model.graph->meta().saver_def().restore_op_name().empty()) return restoreWeights(model, stop);
  unload();
  return load(model, stop);
}

Result<std::vector<std::string>> Worker::registeredOps(std::span<const Path> opLibraries, const std::stop_token& stop) {
  unload();
  const auto reply =
      start(opLibraries, stop).and_then([&] { return ask(protocol::encode(protocol::Kind::ListOps), stop); });
  if (!reply) return fail(reply);
  tf::OpList list;
  if (reply->code != protocol::kOk || !list.ParseFromString(reply->message))
    return fail("TensorFlow did not list its ops");
  std::vector<std::string> names;
  for (const tf::OpDef& op : list.op()) names.push_back(op.name());
  std::ranges::sort(names);
  return names;
}

Status Worker::start(std::span<const Path> opLibraries, const std::stop_token& stop) {
  const Result<Path> library = findTensorFlow();
  if (!library) return fail(library);
  auto started = ChildProcess::start({helperProgram("recordscope-worker")}, "the TensorFlow worker");
  if (!started) return fail(started);
  process_ = std::move(*started);
  Status ready = demand(protocol::encode(protocol::Kind::Start, protocol::Start{.library = *library}), *library, stop);
  for (const Path& ops : opLibraries) {
    // A bare name would be looked for among the system's libraries.
    if (ready) ready = demand(protocol::encode(protocol::Kind::AddOps, (Path(".") / ops).string()), ops, stop);
  }
  return ready;
}

Status Worker::restore(const Model& checkpoint, const std::stop_token& stop) {
  const auto graph = restorableGraph(checkpoint);
  if (!graph) return fail(graph);
  return demand(protocol::encode(protocol::Kind::Import, *graph), checkpoint.path(), stop).and_then([&] {
    return restoreWeights(checkpoint, stop);
  });
}

Status Worker::restoreWeights(const Model& model, const std::stop_token& stop) {
  const auto& saver = model.graph->meta().saver_def();
  const std::string& op = saver.restore_op_name();
  if (op.empty()) return {};
  const Path prefix = model.kind == Model::Kind::Checkpoint ? model.path() : model.folder / "variables/variables";
  const protocol::Run call{.feeds = {{saver.filename_tensor_name(), {.dtype = DType::String, .strings = {prefix}}}},
                           .targets = {op.substr(0, op.find(':'))}};
  return demand(protocol::encode(protocol::Kind::Run, std::vector{call}), prefix, stop);
}

Status Worker::fillTables(const Model& model, const std::stop_token& stop) {
  const Result<TableSetup> setup = tableSetupOf(model);
  if (!setup) return fail(setup);
  if (setup->initializers.empty()) return {};
  protocol::Run call{.targets = setup->initializers};
  for (const auto& [tensor, file] : setup->assets)
    call.feeds.push_back({tensor, {.dtype = DType::String, .strings = {file}}});
  return demand(protocol::encode(protocol::Kind::Run, std::vector{call}), model.path(), stop);
}

Status Worker::demand(Bytes request, const Path& subject, const std::stop_token& stop) {
  const auto reply = ask(request, stop);
  if (reply && reply->code == protocol::kOk) return {};
  if (!reply && stop.stop_requested()) return fail(reply);
  Error error = reply ? loadFailure(reply->message) : reply.error();
  error.message.insert(0, "cannot load " + subject.string() + ": ");
  return tl::unexpected(error);
}

Result<protocol::Reply> Worker::run(std::span<const protocol::Run> calls, const std::stop_token& stop) {
  calls_ += calls.size();
  auto reply = ask(protocol::encode(protocol::Kind::Run, calls), stop);
  if (!reply || reply->code != protocol::kOk) return reply;
  if (reply->values.size() == calls.size() * calls[0].fetches.size() && std::ranges::all_of(reply->values, isWhole))
    return reply;
  return protocol::Reply{.code = protocol::kBadRequest, .message = "an output is of a type that cannot be shown"};
}

std::optional<int> Worker::processId() const {
  if (!process_ || !process_->alive()) return std::nullopt;
  return process_->id();
}

Result<protocol::Reply> Worker::ask(Bytes request, const std::stop_token& stop) {
  if (!process_) return fail("no model is loaded");
  if (stop.stop_requested()) return fail("cancelled");
  const Result<std::string> answer = process_->exchange(request, stop);
  protocol::Reply reply;
  if (Bytes rest = answer ? Bytes(*answer) : Bytes(); protocol::take(rest, reply)) return reply;
  process_.reset();
  return answer ? fail("the TensorFlow worker's answer is malformed") : fail(answer);
}

}  // namespace rs
