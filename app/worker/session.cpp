#include "app/worker/session.h"

#include <atomic>
#include <charconv>
#include <future>
#include <span>

namespace rs::worker {
namespace {

template <class Element>
int countOf(const std::vector<Element>& elements) {
  return static_cast<int>(elements.size());
}

/// Whether `bytes` is exactly what elements of this size fill in this shape.
bool fills(std::size_t bytes, std::size_t elementSize, const Shape& shape) {
  std::size_t needed = elementSize;
  for (const std::int64_t size : shape) {
    if (size < 0 || __builtin_mul_overflow(needed, size, &needed)) return false;
  }
  return needed == bytes;
}

}  // namespace

protocol::Reply Session::addOps(const std::string& library) {
  api_.loadOps(library.c_str(), status_.get());
  return statusReply();
}

protocol::Reply Session::listOps() const {
  const Owned<TfBuffer> list(api_.allOps(), api_.deleteBuffer);
  return {.message = std::string(static_cast<const char*>(list->data), list->size)};
}

protocol::Reply Session::importGraph(const std::string& definition) {
  if (graph_ != nullptr) throw BadRequest("the worker already holds a model");
  const Owned<TfBuffer> buffer(api_.newBuffer(definition.data(), definition.size()), api_.deleteBuffer);
  const Owned<TfImportOptions> importOptions(api_.newImportOptions(), api_.deleteImportOptions);
  graph_ = api_.newGraph();
  api_.importGraph(graph_, buffer.get(), importOptions.get(), status_.get());
  if (api_.code(status_.get()) != protocol::kOk) return statusReply();
  const Owned<TfOptions> options(api_.newOptions(), api_.deleteOptions);
  session_ = api_.newSession(graph_, options.get(), status_.get());
  return statusReply();
}

protocol::Reply Session::load(const protocol::Load& request) {
  if (graph_ != nullptr) throw BadRequest("the worker already holds a model");
  std::vector<const char*> tags;
  tags.reserve(request.tags.size());
  for (const std::string& tag : request.tags) tags.push_back(tag.c_str());
  const Owned<TfOptions> options(api_.newOptions(), api_.deleteOptions);
  graph_ = api_.newGraph();
  session_ = api_.loadSavedModel(options.get(), nullptr, request.folder.c_str(), tags.data(), countOf(tags), graph_,
                                 nullptr, status_.get());
  return statusReply();
}

protocol::Reply Session::run(const std::vector<protocol::Run>& requests) const {
  if (session_ == nullptr) throw BadRequest("no model is loaded");
  std::vector<protocol::Reply> replies(requests.size());
  std::atomic<std::size_t> next = 0;
  const auto runRest = [&] {
    for (std::size_t at = next++; at < requests.size(); at = next++) {
      replies[at] = runOne(requests[at]);
      if (replies[at].code != protocol::kOk) next = requests.size();
    }
  };
  // No more than two at a time: each holds its own activations.
  auto beside = std::async(requests.size() > 1 ? std::launch::async : std::launch::deferred, runRest);
  runRest();
  beside.get();
  protocol::Reply all;
  for (protocol::Reply& reply : replies) {
    if (reply.code != protocol::kOk) return reply;
    std::ranges::move(reply.values, std::back_inserter(all.values));
  }
  return all;
}

protocol::Reply Session::runOne(const protocol::Run& request) const {
  const Owned<TfStatus> status(api_.newStatus(), api_.deleteStatus);
  std::vector<Owned<TfTensor>> owned;
  std::vector<TfOutput> feeds;
  std::vector<TfTensor*> fed;
  for (const protocol::Feed& feed : request.feeds) {
    feeds.push_back(tensorNamed(feed.tensor));
    fed.push_back(owned.emplace_back(toTensor(feed)).get());
  }
  std::vector<TfOutput> fetches(request.fetches.size());
  std::ranges::transform(request.fetches, fetches.begin(), [&](const auto& name) { return tensorNamed(name); });
  std::vector<const TfOperation*> targets(request.targets.size());
  std::ranges::transform(request.targets, targets.begin(), [&](const auto& name) { return operationNamed(name); });

  std::vector<TfTensor*> fetched(fetches.size());
  api_.run(session_, nullptr, feeds.data(), fed.data(), countOf(feeds), fetches.data(), fetched.data(),
           countOf(fetches), targets.data(), countOf(targets), nullptr, status.get());
  for (TfTensor* tensor : fetched) owned.emplace_back(tensor, api_.deleteTensor);

  protocol::Reply reply = replyOf(status.get());
  if (reply.code != protocol::kOk) return reply;
  for (std::size_t i = 0; i < fetched.size(); ++i) reply.values.push_back(toArray(fetched[i], request.fetches[i]));
  return reply;
}

TfOperation* Session::operationNamed(const std::string& name) const {
  TfOperation* operation = api_.operationByName(graph_, name.c_str());
  if (operation == nullptr) throw BadRequest("the graph has no operation named " + name);
  return operation;
}

TfOutput Session::tensorNamed(const std::string& name) const {
  const std::size_t colon = name.rfind(':');
  TfOutput output{operationNamed(name.substr(0, colon)), 0};
  bool wellFormed = true;
  if (colon != std::string::npos) {
    const char* end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data() + colon + 1, end, output.index);
    wellFormed = parsed.ec == std::errc() && parsed.ptr == end;
  }
  if (!wellFormed || output.index < 0 || output.index >= api_.outputCount(output.operation))
    throw BadRequest("the graph has no tensor named " + name);
  return output;
}

Session::Owned<TfTensor> Session::toTensor(const protocol::Feed& feed) const {
  const Array& array = feed.value;
  const int type = static_cast<int>(array.dtype);
  const bool isString = array.dtype == DType::String;
  const std::size_t bytes = isString ? array.strings.size() * sizeof(TfString) : array.data.size();
  if (!fills(bytes, isString ? sizeof(TfString) : api_.typeSize(type), array.shape))
    throw BadRequest("the values for " + feed.tensor + " do not fill their shape");
  Owned<TfTensor> tensor(api_.allocateTensor(type, array.shape.data(), countOf(array.shape), bytes), api_.deleteTensor);
  if (!tensor) throw BadRequest("cannot allocate the values for " + feed.tensor);
  if (isString) {
    auto* element = static_cast<TfString*>(api_.tensorData(tensor.get()));
    for (const std::string& value : array.strings) {
      api_.initString(element);
      api_.copyString(element++, value.data(), value.size());
    }
  } else {
    array.data.copy(static_cast<char*>(api_.tensorData(tensor.get())), bytes);
  }
  return tensor;
}

Array Session::toArray(const TfTensor* tensor, const std::string& name) const {
  if (tensor == nullptr) throw BadRequest("TensorFlow gave no value for " + name);
  const int type = api_.tensorType(tensor);
  Array array{.dtype = static_cast<DType>(type)};
  for (int axis = 0; axis < api_.tensorRank(tensor); ++axis) array.shape.push_back(api_.tensorSize(tensor, axis));
  const std::size_t bytes = api_.tensorBytes(tensor);
  if (array.dtype == DType::String) {
    const std::span elements(static_cast<const TfString*>(api_.tensorData(tensor)), bytes / sizeof(TfString));
    for (const TfString& element : elements)
      array.strings.emplace_back(api_.stringData(&element), api_.stringSize(&element));
  } else if (api_.typeSize(type) == 0) {
    throw BadRequest(name + " holds neither numbers nor strings");
  } else if (bytes > 0) {
    array.data.assign(static_cast<const char*>(api_.tensorData(tensor)), bytes);
  }
  return array;
}

protocol::Reply Session::replyOf(const TfStatus* status) const {
  return {.code = api_.code(status), .message = api_.message(status)};
}

}  // namespace rs::worker
