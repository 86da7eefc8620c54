// The rules for ops with several outputs: parsing, and the sparse tensors of feature columns.
#include <algorithm>

#include "core/model/graph/row_flow.h"

namespace rs::rows {
namespace {

Flow rowsOfRank(std::optional<int> rank, Partition partition = kEven) {
  return Flow{.kind = Rows, .partition = partition}.withRank(rank, 0);
}

Flow positions(Partition partition, Partition target, std::int64_t columns = kUnknownSize) {
  return {.kind = Positions, .shape = Shape{kUnknownSize, columns}, .partition = partition, .target = target};
}

bool indexesBatch(const Flow& indices) {
  return indices.is(Positions) && indices.target == kEven;
}

bool isBatchShape(const Flow& shape) {
  return shape.is(Sizes) && shape.sizes->front() == kBatchSize && totalsIn(*shape.sizes) == 1;
}

bool goesWith(const Flow& values, const Flow& indices) {
  return values.is(Rows) && values.axis == 0 && values.partition == indices.partition;
}

/// Lays out the outputs of a parse op, and notes the features whose lengths vary.
class ParsedOutputs {
 public:
  ParsedOutputs(const Call& call, Notes& notes) : call_(call), notes_(notes) {}

  /// The keys are all the strings of the inputs from `first`, `count` of them.
  ParsedOutputs& withKeys(std::size_t first, std::size_t count = 1) {
    keys_.clear();
    for (std::size_t position = first; position < first + count; ++position) {
      const tf::NodeDef* origin = call_[position].origin;
      understood_ &= origin != nullptr && origin->op() == "Const";
      if (!understood_) break;
      const auto& keys = Node{"Const", origin}.attribute("value").tensor().string_val();
      keys_.insert(keys_.end(), keys.begin(), keys.end());
    }
    return *this;
  }

  void addSparse(const std::array<std::string_view, 3>& names, const char* types, int rank) {
    const int count = call_.node.typeCount(types);
    std::vector<Size> shape(rank);
    shape.front() = kBatchSize;
    add(names[0], count, positions(kEven, kEven, rank));
    add(names[1], count, rowsOfRank(1));
    add(names[2], count, Flow::ofSizes(shape, false));
    vary(count);
  }

  void addDense(std::string_view name, const char* shapes, bool lists = false) {
    outputs_.names.emplace_back(name, outputs_.flows.size());
    const auto& declared = call_.node.attribute(shapes).list().shape();
    understood_ &= std::ssize(keys_) == declared.size();
    for (int i = 0; understood_ && i < declared.size(); ++i) {
      Shape shape = declaredShape(declared[i]).value_or(Shape{kUnknownSize});
      if (lists) shape.insert(shape.begin(), kUnknownSize);
      if (!elementCount(shape)) vary(keys_[i]);
      shape.insert(shape.begin(), kUnknownSize);
      outputs_.flows.push_back({.kind = Rows, .shape = shape});
    }
  }

  void addRagged(std::string_view values, std::string_view splits, const char* types) {
    const int count = call_.node.typeCount(types);
    add(values, count, rowsOfRank(1));
    add(splits, count, {.kind = Splits});
    vary(count);
  }

  void add(std::string_view name, int count, const Flow& flow) {
    outputs_.names.emplace_back(name, outputs_.flows.size());
    outputs_.flows.insert(outputs_.flows.end(), count, flow);
  }

  Outputs take() { return understood_ ? std::move(outputs_) : Outputs(); }

 private:
  void vary(int count) {
    understood_ &= std::ssize(keys_) == count;
    for (const std::string& key : keys_) vary(key);
  }

  /// Lengths can be compared only in the records themselves, not in messages that the graph extracts from them.
  void vary(const std::string& key) {
    understood_ &= call_[0].records;
    notes_.variableKeys.insert(key);
  }

  const Call& call_;
  Notes& notes_;
  Outputs outputs_;
  std::vector<std::string> keys_;
  bool understood_ = true;
};

Outputs parsed(const Call& call, Notes& notes) {
  if (!call[0].isBatch() || !call.sharedFrom(1)) return {};
  ParsedOutputs outputs(call, notes);
  if (call.node.op == "ParseSequenceExampleV2") {
    outputs.withKeys(2).addSparse({"context_sparse_indices", "context_sparse_values", "context_sparse_shapes"},
                                  "context_sparse_types", 2);
    outputs.withKeys(3).addDense("context_dense_values", "context_dense_shapes");
    outputs.withKeys(4).addRagged("context_ragged_values", "context_ragged_row_splits", "context_ragged_value_types");
    outputs.withKeys(5).addSparse(
        {"feature_list_sparse_indices", "feature_list_sparse_values", "feature_list_sparse_shapes"},
        "feature_list_sparse_types", 3);
    outputs.withKeys(6).addDense("feature_list_dense_values", "feature_list_dense_shapes", true);
    outputs.add("feature_list_dense_lengths", call.node.attribute("feature_list_dense_shapes").list().shape_size(),
                rowsOfRank(1));
    return outputs.take();
  }
  // The first version has an input for each key.
  const bool old = call.node.op == "ParseExample";
  const std::size_t sparse = old ? call.node.typeCount("sparse_types") : 1;
  outputs.withKeys(2, sparse).addSparse({"sparse_indices", "sparse_values", "sparse_shapes"}, "sparse_types", 2);
  outputs.withKeys(2 + sparse, old ? call.node.attribute("dense_shapes").list().shape_size() : 1)
      .addDense("dense_values", "dense_shapes");
  if (old) return outputs.take();
  outputs.withKeys(4).addRagged("ragged_values", "ragged_row_splits", "ragged_value_types");
  return outputs.take();
}

Outputs sparseReshaped(const Call& call) {
  if (!indexesBatch(call[0]) || !isBatchShape(call[1]) || !call[2].sizes || call[2].sizes->empty()) return {};
  std::vector<Size> sizes = *call[2].sizes;
  if (sizes.front().is(-1)) sizes.front() = kBatchSize;
  std::ranges::replace(sizes, Size::known(-1), Size());
  const Flow shape = Flow::ofSizes(sizes, false);
  if (!isBatchShape(shape)) return {};
  return {{positions(call[0].partition, kEven, std::ssize(sizes)), shape},
          {{"output_indices", 0}, {"output_shape", 1}}};
}

/// Alone, a record with no entries would get no row, so every row must have been filled.
Flow segmentReduced(const Call& call, const Notes& notes) {
  const bool sparse = call.node.op.starts_with("Sparse");
  const Flow& segments = call[sparse ? 2 : 1];
  const bool unique = call[0].is(UniqueValues) && call[1].is(UniqueIndices) && call[0].target == call[1].target &&
                      call[1].partition == segments.partition;
  const bool own = sparse ? unique || (call[0].is(Shared) && goesWith(call[1], segments)) : goesWith(call[0], segments);
  return own && indexesBatch(segments) && notes.filled.contains(segments.partition) ? rowsOfRank(call[0].rank())
                                                                                    : Flow();
}

}  // namespace

std::optional<Outputs> throughSparseOp(const Call& call, Notes& notes) {
  const Node& node = call.node;
  const Flow& input = call[0];
  const auto onlyIf = [](bool holds, const Flow& flow) { return holds ? Outputs{{flow}} : Outputs(); };

  if (node.is({"ParseExample", "ParseExampleV2", "ParseSequenceExampleV2"})) return parsed(call, notes);
  if (node.is({"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"})) {
    // Training, which is the default, normalises by the batch's own mean.
    const tf::Attribute& training = node.attribute("is_training");
    if (!input.isBatch() || !call.sharedFrom(1) || !training.has_b() || training.b()) return Outputs();
    return Outputs{{input.reshaped(input.shape, 0)}, {{"y", 0}}};
  }
  if (node.op == "TopKV2") {
    if (!input.isBatch() || input.rank() < 2 || !call.sharedFrom(1)) return Outputs();
    return Outputs{{2, input.withRank(input.rank(), 0)}, {{"values", 0}, {"indices", 1}}};
  }
  if (node.op == "Where") {
    return onlyIf(input.is(Rows) && input.axis == 0,
                  positions(++notes.lastPartition, input.partition, input.rank().value_or(kUnknownSize)));
  }
  if (node.op == "GatherNd") {
    const bool own = call[1].is(Positions) && call[1].rank() == 2 && input.is(Rows) && input.axis == 0 &&
                     input.partition == call[1].target;
    return onlyIf(own, rowsOfRank(std::nullopt, call[1].partition));
  }
  if (node.op == "Unique") {
    if (!input.is(Rows)) return Outputs();
    // `target` tells the results of one such op from another's.
    const Partition pair = ++notes.lastPartition;
    return Outputs{{{.kind = UniqueValues, .shape = Shape{kUnknownSize}, .target = pair},
                    {.kind = UniqueIndices, .partition = input.partition, .target = pair}},
                   {{"y", 0}, {"idx", 1}}};
  }
  if (node.is({"Gather", "GatherV2"}) && input.is(UniqueValues)) {
    const bool paired = call[1].is(UniqueIndices) && call[1].target == input.target;
    return onlyIf(paired && (node.op == "Gather" || call[2].numbers() == Shape{0}),
                  rowsOfRank(input.rank(), call[1].partition));
  }
  if (node.op == "SparseReshape") return sparseReshaped(call);
  if (node.op == "SparseFillEmptyRows") {
    if (!indexesBatch(input) || !goesWith(call[1], input) || !isBatchShape(call[2]) || !call.sharedFrom(3))
      return Outputs();
    const Partition filled = *notes.filled.insert(++notes.lastPartition).first;
    return Outputs{{positions(filled, kEven), rowsOfRank(1, filled), rowsOfRank(1)},
                   {{"output_indices", 0}, {"output_values", 1}, {"empty_row_indicator", 2}}};
  }
  if (node.is({"SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN", "SegmentSum", "SegmentMean"}))
    return Outputs{{segmentReduced(call, notes)}};
  if (node.op == "SparseToDense") {
    const bool valued = goesWith(call[2], input) || (call[2].is(Shared) && call[2].rank() == 0);
    if (!indexesBatch(input) || !isBatchShape(call[1]) || !valued || !call.sharedFrom(3)) return Outputs();
    return Outputs{{rowsOfRank(static_cast<int>(call[1].sizes->size()))}};
  }
  if (node.op == "RaggedTensorToTensor") {
    const auto shape = input.numbers();
    const bool open = shape && !shape->empty() && shape->front() == -1;
    return onlyIf(open && call.inputs.size() == 4 && call[1].isBatch() && call[2].is(Shared) && call[3].is(Splits),
                  rowsOfRank(call[1].rankPlus(1)));
  }
  return std::nullopt;
}

}  // namespace rs::rows
