#include "core/model/run/batch_runner.h"

#include <cmath>
#include <utility>

namespace rs {
namespace {

/// This many records are checked at the start of a run, and then one in so many.
constexpr std::size_t kFirstSpotChecks = 16;
constexpr std::size_t kRecordsPerSpotCheck = 512;
constexpr std::size_t kMaxRejectionBytes = 1000;

bool hasRowCount(const Array& array, std::size_t rows) {
  return !array.shape.empty() && std::cmp_equal(array.shape.front(), rows);
}

Array rowOf(const Array& array, std::size_t row) {
  Array part{.dtype = array.dtype, .shape = Shape(array.shape.begin() + 1, array.shape.end())};
  const auto rows = static_cast<std::size_t>(array.shape.front());
  const std::size_t bytes = array.data.size() / rows;
  part.data = array.data.substr(row * bytes, bytes);
  const auto strings =
      std::span(array.strings).subspan(row * (array.strings.size() / rows), array.strings.size() / rows);
  part.strings.assign(strings.begin(), strings.end());
  return part;
}

/// At least two, of nearly equal size.
std::vector<std::span<const std::size_t>> callsFor(std::span<const std::size_t> positions) {
  constexpr std::size_t kMaxInCall = 512;
  std::vector<std::span<const std::size_t>> calls;
  for (std::size_t left = std::max<std::size_t>(2, (positions.size() + kMaxInCall - 1) / kMaxInCall); left > 0;
       --left) {
    calls.push_back(positions.first(positions.size() / left));
    positions = positions.subspan(calls.back().size());
  }
  return calls;
}

/// TensorFlow's message without its trace of nodes, the link that marks a protobuf dump, or a whole quoted record.
std::string rejectionText(const std::string& message) {
  std::string text = message.substr(0, std::min(message.find("\n\t [["), message.find(": goo.gle/debug")));
  constexpr std::string_view kFunction = "{{function_node ";
  while (text.starts_with(kFunction) && text.find("}} ") != std::string::npos) text.erase(0, text.find("}} ") + 3);
  return text.size() > kMaxRejectionBytes ? text.substr(0, kMaxRejectionBytes) + "…" : text;
}

bool nearlyEqual(const Array& one, const Array& other) {
  if (one == other) return true;
  if (one.shape != other.shape || one.dtype != other.dtype || !isFloating(one.dtype)) return false;
  const double precision = dtypeSize(one.dtype) == 2 ? 3e-2 : 1e-4;
  // A small value may be the difference of large ones, and have their rounding error.
  double scale = 0.1;
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (std::isfinite(one.number(i))) scale = std::max(scale, std::abs(one.number(i)));
  }
  for (std::size_t i = 0; i < one.size(); ++i) {
    const double first = one.number(i);
    const double second = other.number(i);
    const bool same = first == second || (std::isnan(first) && std::isnan(second));
    if (!same && !(std::abs(first - second) <= precision * scale)) return false;
  }
  return true;
}

}  // namespace

BatchRunner::BatchRunner(Worker& worker, CallPlan plan, std::stop_token stop)
    : worker_(worker), plan_(std::move(plan)), stop_(std::move(stop)) {}

Status BatchRunner::run(Batch& batch) {
  const bool grouped = plan_.safe && plan_.forcedBatch == 0;
  std::map<Shape, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < batch.predictions.size(); ++i) {
    std::optional<std::string>& error = batch.predictions[i].error;
    if (error) continue;
    KnownRejections::Kind* const kind = rejections_.kindOf(batch.payloads[i]);
    if (kind == nullptr) groups[grouped ? batch.keys[i] : Shape()].push_back(i);
    if (kind != nullptr) error = kind->take();
    if (kind == nullptr || error) continue;
    if (Status ran = runAlone(batch, i); !ran) return ran;
    kind->learn(error);
  }
  for (const auto& [key, group] : groups) {
    const std::size_t size = plan_.forcedBatch != 0 ? plan_.forcedBatch : group.size();
    for (std::size_t first = 0; first < group.size(); first += size) {
      if (Status ran = runSome(batch, std::span(group).subspan(first, std::min(size, group.size() - first))); !ran)
        return ran;
    }
  }
  return {};
}

bool BatchRunner::mayShareCalls() const {
  // A record that runs alone first shows which form the model takes.
  return plan_.forms.front().batches && splits_ && (plan_.forcedBatch != 0 || (plan_.safe && successes_ > 0));
}

Status BatchRunner::runSome(Batch& batch, std::span<const std::size_t> positions) {
  for (; !positions.empty(); positions = positions.subspan(1)) {
    if (mayShareCalls() && positions.size() > 1) return runTogether(batch, positions);
    if (Status ran = runAlone(batch, positions.front()); !ran) return ran;
  }
  return {};
}

Status BatchRunner::runAlone(Batch& batch, std::size_t position) {
  Prediction& prediction = batch.predictions[position];
  std::optional<std::string> rejection;
  for (const CallPlan::Form& form : plan_.forms) {
    auto reply = call(form, batch, std::array{std::span<const std::size_t>(&position, 1)});
    if (!reply) return fail(reply);
    if (reply->code != protocol::kOk) {
      // An error about the form says nothing about the record, so the other form's error is kept.
      const bool aboutForm = reply->message.find("Expected serialized to be a") != std::string::npos;
      if (!rejection || !aboutForm) rejection = rejectionText(reply->message);
      continue;
    }
    for (std::size_t i = 0; i < reply->values.size(); ++i) {
      Array& value = reply->values[i];
      if (form.hasRows && hasRowCount(value, 1)) {
        value.shape.erase(value.shape.begin());
      } else if (form.copies > 1 && hasRowCount(value, form.copies)) {
        value = rowOf(value, 0);
      } else {
        splits_ = false;
      }
      prediction.outputs.push_back({plan_.outputs[i].name, std::move(value)});
    }
    if (successes_++ == 0) plan_.forms = {CallPlan::Form(form)};
    return {};
  }
  prediction.error = std::move(rejection);
  return {};
}

Status BatchRunner::runTogether(Batch& batch, std::span<const std::size_t> positions) {
  // A graph that loops over its records, as one that decodes them does, keeps only one core busy.
  constexpr std::size_t kMinSplit = 256;
  const std::vector<std::span<const std::size_t>> pieces = callsFor(positions);
  const Parts parts = positions.size() >= kMinSplit && plan_.forcedBatch == 0 ? Parts(pieces) : Parts(&positions, 1);
  const auto reply = call(plan_.forms.front(), batch, parts);
  if (!reply) return fail(reply);
  if (reply->code != protocol::kOk) {
    for (const std::span<const std::size_t> piece : pieces) {
      if (Status ran = runSome(batch, piece); !ran) return ran;
    }
    return {};
  }

  const std::size_t outputs = plan_.outputs.size();
  for (std::size_t i = 0; i < reply->values.size(); ++i)
    splits_ &= hasRowCount(reply->values[i], parts[i / outputs].size());
  if (!splits_) return runSome(batch, positions);
  for (std::size_t i = 0; i < reply->values.size(); ++i) {
    for (std::size_t row = 0; const std::size_t position : parts[i / outputs])
      batch.predictions[position].outputs.push_back({plan_.outputs[i % outputs].name, rowOf(reply->values[i], row++)});
  }
  if (successes_++ == 0) plan_.forms.resize(1);
  return plan_.forcedBatch == 0 ? spotCheck(batch, positions) : Status();
}

Status BatchRunner::spotCheck(Batch& batch, std::span<const std::size_t> positions) {
  constexpr std::size_t kFirstChecksPerCall = 4;
  uncheckedRecords_ += positions.size();
  const std::size_t due =
      spotChecks_ < kFirstSpotChecks ? kFirstChecksPerCall : uncheckedRecords_ / kRecordsPerSpotCheck;
  for (std::size_t i = 0; i < std::min(due, positions.size()) && splits_; ++i) {
    const std::size_t position = positions[random_() % positions.size()];
    Prediction& prediction = batch.predictions[position];
    std::vector<NamedArray> together = std::exchange(prediction.outputs, {});
    if (Status ran = runAlone(batch, position); !ran) return ran;
    splits_ &= !prediction.error && sameOutputs(prediction.outputs, together);
    prediction.outputs = std::move(together);
    prediction.error.reset();
    ++spotChecks_;
    uncheckedRecords_ = 0;
  }
  if (!splits_ && acceptedBatch_) {
    return tl::unexpected(
        Error{"a record got other outputs alone than in its batch, so earlier predictions may be wrong too",
              Remedy::RunAlone});
  }

  acceptedBatch_ |= splits_;
  if (splits_) return {};
  for (const std::size_t position : positions) batch.predictions[position].outputs.clear();
  return runSome(batch, positions);
}

Result<protocol::Reply> BatchRunner::call(const CallPlan::Form& form, const Batch& batch, Parts parts) {
  std::vector<protocol::Run> requests;
  for (const std::span<const std::size_t> positions : parts) {
    auto feeds = form.feeds(batch, positions);
    if (!feeds) return protocol::Reply{.code = protocol::kInvalidArgument};
    protocol::Run& request = requests.emplace_back(protocol::Run{.feeds = std::move(*feeds)});
    for (const Port& output : plan_.outputs) request.fetches.push_back(output.tensor);
  }
  if (const Status reset = plan_.changesState ? worker_.reset(stop_) : Status(); !reset) return fail(reset);
  auto reply = worker_.run(requests, stop_);
  if (!reply) return reply;
  // A model without its variables loads, and then fails in this way on every record.
  if (reply->code == protocol::kBadRequest || (reply->code == protocol::kFailedPrecondition && successes_ == 0))
    return fail("the model cannot run: {}", rejectionText(reply->message));
  return reply;
}

bool sameOutputs(std::span<const NamedArray> one, std::span<const NamedArray> other) {
  return std::ranges::equal(one, other, nearlyEqual, &NamedArray::value, &NamedArray::value);
}

}  // namespace rs
