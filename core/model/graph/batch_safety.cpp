#include "core/model/graph/batch_safety.h"

#include <algorithm>
#include <charconv>

#include "core/media/tensor_proto.h"
#include "core/model/graph/row_flow.h"

namespace rs::rows {
namespace {

/// The same relation to the records, whatever the values.
bool sameRole(const Flow& one, const Flow& other) {
  return one.kind == other.kind && one.axis == other.axis && one.partition == other.partition &&
         one.target == other.target && (one.kind != Sizes || one.sizes == other.sizes);
}

/// What holds of a value that may be either.
Flow either(const Flow& one, const Flow& other) {
  if (one.is(Dead) || other.is(Mixed)) return other;
  if (other.is(Dead) || one.is(Mixed)) return one;
  if (!sameRole(one, other)) return {};
  Flow both = one.shape == other.shape ? one.reshaped(one.shape, one.axis)
                                       : one.withRank(one.rank() == other.rank() ? one.rank() : std::nullopt, one.axis);
  if (one.sizes == other.sizes) both.sizes = one.sizes;
  return both;
}

/// The shape that the graph declares, plus the sizes that tracing found.
std::optional<Shape> sharpened(const std::optional<Shape>& traced, std::optional<Shape> stated) {
  if (!stated || !traced || stated->size() != traced->size()) return stated ? stated : traced;
  for (std::size_t axis = 0; axis < stated->size(); ++axis) {
    if ((*stated)[axis] == kUnknownSize) (*stated)[axis] = (*traced)[axis];
  }
  return stated;
}

Flow sharedArray(const Array& array) {
  constexpr std::size_t kMaxFollowed = 64;
  Flow flow{.kind = Shared, .shape = array.shape};
  const bool whole = array.dtype == DType::Int32 || array.dtype == DType::Int64 || array.dtype == DType::Bool;
  if (!whole || array.size() > kMaxFollowed) return flow;
  flow.sizes.emplace();
  for (std::size_t i = 0; i < array.size(); ++i)
    flow.sizes->push_back({Size::Kind::Known, static_cast<std::int64_t>(std::clamp(array.number(i), -0x1p53, 0x1p53))});
  return flow;
}

Flow constantFlow(const Node& node) {
  const tf::Tensor& tensor = node.attribute("value").tensor();
  Flow flow{.kind = Shared};
  if (!node.attribute("value").has_tensor()) return flow;
  flow.shape = declaredShape(tensor.tensor_shape());
  const std::uint64_t count = elementCount(flow.shape.value_or(Shape{kUnknownSize})).value_or(UINT64_MAX);
  const auto dtype = dtypeNumbered(tensor.dtype());
  if (!flow.shape || count > 64 || (dtype != DType::Int32 && dtype != DType::Int64 && dtype != DType::Bool))
    return flow;
  Array array{*dtype, *flow.shape};
  return count == 0 || readTensorValues(tensor.SerializeAsString(), array) ? sharedArray(array) : flow;
}

/// A tensor list has the flow of its elements, or if it has one for each record, is a `RecordList`.
std::optional<Flow> throughTensorList(const Call& call) {
  const Node& node = call.node;
  const Flow& list = call[0];
  const auto isBatchSize = [](const Flow& flow) { return flow.sizes == std::vector{kBatchSize}; };
  if (node.op == "TensorListFromTensor") {
    if (list.isBatch()) return Flow{.kind = RecordList};
    return list.is(Rows) && list.axis > 0 ? list.withRank(std::nullopt, list.axis - 1) : Flow();
  }
  if (node.op == "TensorListReserve")
    return isBatchSize(call[1]) ? Flow{.kind = RecordList} : call[1].is(Shared) ? Flow{.kind = Shared} : Flow();
  const bool current = list.is(RecordList) && call[1].is(Counter);
  if (node.op == "TensorListGetItem") {
    if (current) return Flow{.kind = OneRecord};
    return list.is(Rows) && call[1].is(Shared) ? list.withRank(std::nullopt, list.axis) : Flow();
  }
  if (node.op == "TensorListSetItem") {
    if (current) return call[2].is(OneRecord) || call[2].is(Shared) ? Flow{.kind = RecordList} : Flow();
    const bool fits = (list.is(Shared) || sameRole(list, call[2])) && call[1].is(Shared) && call[2].is(Rows);
    return fits ? call[2].withRank(std::nullopt, call[2].axis) : Flow();
  }
  if (node.op == "TensorListStack") {
    if (list.is(RecordList)) return Flow{.kind = Rows};
    return list.is(Rows) ? list.withRank(std::nullopt, list.axis + 1) : Flow();
  }
  if (list.is(Counter) && node.is({"Add", "AddV2"}) && call[1].numbers() == Shape{1}) return Flow{.kind = NextCounter};
  if ((list.is(Counter) && node.op == "Less" && isBatchSize(call[1])) ||
      (list.is(CounterInRange) && node.op == "LogicalAnd" && call[1].is(CounterInRange)))
    return Flow{.kind = CounterInRange};
  return std::nullopt;
}

/// The graph, or one call of a function.
struct Frame {
  std::unordered_map<std::string_view, const tf::NodeDef*> nodes;
  /// By name: a function's arguments, or the tensors that are fed.
  std::unordered_map<std::string, Flow> given;
  std::unordered_map<const tf::NodeDef*, Outputs> done;
  int depth = 0;
};

class Tracer {
 public:
  explicit Tracer(const tf::GraphDef& graph) {
    for (const tf::FunctionDef& function : graph.library().function())
      functions_.emplace(function.signature().name(), &function);
  }

  /// Traces what the tensor needs first. Graphs are too deep for recursion.
  Flow trace(Frame& frame, const std::string& tensor) {
    std::vector<std::pair<const tf::NodeDef*, bool>> pending{{producerOf(frame, tensor), false}};
    while (!pending.empty()) {
      const auto [node, ready] = pending.back();
      pending.pop_back();
      if (ready) {
        frame.done[node] = outputsOf(frame, *node);
      } else if (node != nullptr && frame.done.emplace(node, Outputs{.rest = {.cause = node->op()}}).second) {
        // Until it is traced it is `Mixed`, which is what a cycle then reads.
        pending.emplace_back(node, true);
        for (const std::string& input : node->input()) pending.emplace_back(producerOf(frame, input), false);
      }
    }
    return flowOf(frame, tensor);
  }

  [[nodiscard]] const Notes& notes() const { return notes_; }
  /// The op with which an assert reduces over the batch, so that a bad record may pass because of the others; or empty.
  [[nodiscard]] std::string_view pooledCheck() const { return pooledCheck_; }

 private:
  static const tf::NodeDef* producerOf(const Frame& frame, const std::string& tensor) {
    const auto found =
        frame.nodes.find(std::string_view(tensor).substr(0, tensor.find(':')).substr(tensor.starts_with('^') ? 1 : 0));
    return found == frame.nodes.end() || frame.given.contains(tensor) ? nullptr : found->second;
  }

  static Flow flowOf(const Frame& frame, const std::string& tensor) {
    if (const auto given = frame.given.find(tensor); given != frame.given.end()) return given->second;
    const tf::NodeDef* node = producerOf(frame, tensor);
    if (node == nullptr) return {};
    const Outputs& outputs = frame.done.at(node);
    const std::size_t first = tensor.find(':');
    const std::size_t last = tensor.rfind(':');
    std::size_t index = 0;
    if (last != std::string::npos) std::from_chars(tensor.data() + last + 1, tensor.data() + tensor.size(), index);
    const auto& shapes = Node{node->op(), node}.attribute("_output_shapes").list().shape();
    const bool placed = first == last || shapes.size() == 1 || !outputs.flows.empty();
    if (first != last && !outputs.names.empty()) {
      const auto name = std::ranges::find(outputs.names, tensor.substr(first + 1, last - first - 1),
                                          [](const auto& each) { return each.first; });
      if (name == outputs.names.end()) return {.cause = node->op()};
      index += name->second;
    }
    Flow flow = index < outputs.flows.size() ? outputs.flows[index] : outputs.rest;
    if (flow.is(Mixed) && flow.cause.empty()) flow.cause = node->op();

    if (placed && std::cmp_less(index, shapes.size()))
      flow.shape = sharpened(flow.shape, declaredShape(shapes[static_cast<int>(index)]));
    if (flow.sizes && flow.rank() == 0 && flow.sizes->size() != 1) return {.cause = node->op()};
    return flow;
  }

  Outputs outputsOf(const Frame& frame, const tf::NodeDef& definition) {
    Call call{{definition.op(), &definition}};
    for (const std::string& input : definition.input()) {
      if (!input.starts_with('^')) call.inputs.push_back(flowOf(frame, input));
    }
    if (++traced_ > Graph::kMaxInlined) return {};
    const Node& node = call.node;
    if (node.is({"Assert", "If", "StatelessIf"}) && call[0].is(Mixed) &&
        Node{call[0].cause}.is({"Sum", "Mean", "Prod", "Any"}))
      pooledCheck_ = call[0].cause;
    if (node.op == "Const") {
      Flow flow = constantFlow(node);
      flow.origin = &definition;
      return {{flow}};
    }
    if (node.op == "Merge") return {{either(call[0], call.inputs.size() == 2 ? call[1] : Flow())}, {{"output", 0}}};
    if (std::ranges::count(call.inputs, Dead, &Flow::kind) > 0) return {.rest = {.kind = Dead}};
    if (node.is({"Identity", "IdentityN", "StopGradient", "PreventGradient", "Snapshot", "EnsureShape",
                 "PlaceholderWithDefault"}))
      return {call.inputs};
    if (node.op == "Switch" && call[1].is(Shared)) {
      const auto unless = [&](std::int64_t taken) {
        return call[1].numbers() == Shape{taken} ? Flow{.kind = Dead} : call[0];
      };
      return {{unless(1), unless(0)}, {{"output_false", 0}, {"output_true", 1}}};
    }
    if (node.is({"PartitionedCall", "StatefulPartitionedCall"}))
      return {results(node.attribute("f").func().name(), call.inputs, frame)};
    if (functions_.contains(node.op)) return namedResults(call, frame);
    return computed(call, frame);
  }

  Outputs computed(const Call& call, const Frame& frame) {
    const Node& node = call.node;
    const auto ownOrShared = [](const Flow& each) { return each.is(OneRecord) || each.is(Shared); };
    if (call.sharedFrom(0)) {
      if (const auto sizes = throughShapeOp(call); sizes && sizes->is(Shared)) return {.rest = *sizes};
      Flow shared{.kind = Shared};
      if (node.op == "VariableV2" && node.attribute("shape").has_shape())
        shared.shape = declaredShape(node.attribute("shape").shape());
      return {.rest = shared};
    }
    if (std::ranges::all_of(call.inputs, ownOrShared)) return {.rest = {.kind = OneRecord}};
    if (node.is({"If", "StatelessIf"}) && call[0].is(Shared)) return {branches(call, frame)};
    if (node.is({"While", "StatelessWhile"})) {
      const bool overRecords = std::ranges::count(call.inputs, RecordList, &Flow::kind) > 0;
      return {overRecords ? mapped(call, frame) : stepped(call, frame)};
    }
    if (const auto mixed = std::ranges::find(call.inputs, Mixed, &Flow::kind); mixed != call.inputs.end())
      return {.rest = {.cause = mixed->cause}};
    if (auto outputs = throughSparseOp(call, notes_)) return std::move(*outputs);
    for (const auto rules : {throughTensorList, throughShapeOp, throughLayer}) {
      if (const auto flow = rules(call)) return {.rest = *flow};
    }
    return {};
  }

  /// None if there is no such function, or calls are nested too deeply.
  std::vector<Flow> results(std::string_view name, std::span<const Flow> arguments, const Frame& caller) {
    const auto found = functions_.find(name);
    if (found == functions_.end() || caller.depth >= Graph::kMaxCallDepth || traced_ > Graph::kMaxInlined) return {};
    const tf::FunctionDef& function = *found->second;
    if (std::ssize(arguments) != function.signature().input_arg_size()) return {};
    Frame frame{.depth = caller.depth + 1};
    traced_ += function.node_def_size();
    for (const tf::NodeDef& node : function.node_def()) frame.nodes.emplace(node.name(), &node);
    for (std::size_t i = 0; const auto& argument : function.signature().input_arg())
      frame.given[argument.name()] = arguments[i++];
    std::vector<Flow> flows;
    for (const auto& result : function.signature().output_arg()) {
      const auto source = function.ret().find(result.name());
      flows.push_back(source == function.ret().end() ? Flow() : trace(frame, source->second));
    }
    // These run whether or not a result needs them.
    for (const tf::NodeDef& node : function.node_def()) {
      if (Node{node.op()}.is({"Assert", "If", "StatefulPartitionedCall"})) trace(frame, node.name());
    }

    return flows;
  }

  /// Of a node whose op is a function's name.
  Outputs namedResults(const Call& call, const Frame& frame) {
    Outputs outputs{results(call.node.op, call.inputs, frame)};
    for (const auto& result : functions_.at(call.node.op)->signature().output_arg())
      outputs.names.emplace_back(result.name(), outputs.names.size());
    return outputs;
  }

  std::vector<Flow> branches(const Call& call, const Frame& frame) {
    const auto branch = [&](const char* key) {
      return results(call.node.attribute(key).func().name(), std::span(call.inputs).subspan(1), frame);
    };
    if (call[0].numbers() == Shape{0}) return branch("else_branch");
    std::vector<Flow> flows = branch("then_branch");
    if (call[0].numbers() == Shape{1}) return flows;
    const std::vector<Flow> others = branch("else_branch");
    if (others.size() != flows.size()) return {};
    std::ranges::transform(flows, others, flows.begin(), either);
    return flows;
  }

  [[nodiscard]] bool conditionIs(Flow::Kind kind, const Call& loop, std::span<const Flow> state, const Frame& frame) {
    const std::vector<Flow> condition = results(loop.node.attribute("cond").func().name(), state, frame);
    return condition.size() == 1 && condition.front().is(kind);
  }

  /// A loop such as `tf.map_fn`'s takes one record at a time, and must carry no state from one to the next.
  std::vector<Flow> mapped(const Call& call, const Frame& frame) {
    std::vector<Flow> state = call.inputs;
    // Their addresses show which values the body hands back unchanged.
    const std::vector<tf::NodeDef> markers(state.size());
    for (std::size_t i = 0; i < state.size(); ++i) {
      if (state[i].rank() == 0 && state[i].numbers() == Shape{0}) state[i] = {.kind = Counter};
      state[i].origin = &markers[i];
    }
    std::vector<Flow> after = results(call.node.attribute("body").func().name(), state, frame);
    if (after.size() != state.size() || !conditionIs(CounterInRange, call, state, frame)) return {};
    for (std::size_t i = 0; i < state.size(); ++i) {
      const bool kept = state[i].is(Counter)      ? after[i].is(NextCounter)
                        : state[i].is(RecordList) ? after[i].is(RecordList)
                                                  : after[i].origin == &markers[i];
      if (!kept) return {};
      after[i] = state[i].is(Counter) ? Flow() : call[i];
    }
    return after;
  }

  /// A loop such as a recurrent layer's takes the whole batch through steps whose number is the same for all.
  std::vector<Flow> stepped(const Call& call, const Frame& frame) {
    constexpr int kMaxRounds = 6;
    std::vector<Flow> state = call.inputs;
    for (int round = 0; round < kMaxRounds; ++round) {
      const std::vector<Flow> after = results(call.node.attribute("body").func().name(), state, frame);
      if (after.size() != state.size()) return {};
      bool settled = true;
      for (std::size_t i = 0; i < state.size(); ++i) {
        // A list that was only reserved takes on the rows that are put into it.
        const Flow next =
            state[i].is(Shared) && after[i].is(Rows) && isTensorList(call, i) ? after[i] : either(state[i], after[i]);
        settled &= sameRole(next, state[i]) && next.sizes == state[i].sizes && next.shape == state[i].shape;
        state[i] = next;
      }
      if (settled) return conditionIs(Shared, call, state, frame) ? state : std::vector<Flow>();
    }
    return {};
  }

  static bool isTensorList(const Call& loop, std::size_t position) {
    constexpr int kVariant = 21;
    const auto& types = loop.node.attribute("T").list().type();
    return std::cmp_less(position, types.size()) && types[static_cast<int>(position)] == kVariant;
  }

  std::unordered_map<std::string_view, const tf::FunctionDef*> functions_;
  Notes notes_;
  std::string_view pooledCheck_;
  std::size_t traced_ = 0;
};

}  // namespace
}  // namespace rs::rows

namespace rs {

BatchSafety batchSafetyOf(const Graph& graph, std::span<const BatchInput> inputs, std::span<const Port> outputs) {
  rows::Frame top;
  for (const tf::NodeDef& node : graph.meta().graph_def().node()) top.nodes.emplace(node.name(), &node);
  for (const auto& [port, kind, value] : inputs) {
    rows::Flow flow{.kind = rows::Flow::Kind::Rows, .shape = port.shape, .records = kind == BatchInput::Kind::Records};
    if (flow.records && !flow.shape) flow.shape = Shape{kUnknownSize};
    if (kind == BatchInput::Kind::Constant) flow = rows::sharedArray(value);
    top.given[port.tensor] = flow;
    top.given[withoutOutputZero(port.tensor)] = flow;
  }
  rows::Tracer tracer(graph.meta().graph_def());
  for (const Port& output : outputs) {
    const rows::Flow flow = tracer.trace(top, output.tensor);
    if (flow.isBatch()) continue;
    const std::string_view last = graph[graph.tensorNamed(output.tensor).node].definition->op();
    return {std::string(!flow.cause.empty() ? flow.cause : !last.empty() ? last : "Placeholder")};
  }
  if (!tracer.pooledCheck().empty()) return {std::string(tracer.pooledCheck())};
  const std::set<std::string>& keys = tracer.notes().variableKeys;
  return {"", {keys.begin(), keys.end()}};
}

}  // namespace rs
