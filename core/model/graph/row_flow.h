// How a tensor computed for a batch relates to the tensors that its records give alone, and how each op carries that
// on. Plain values, private to the analysis of batching.
#pragma once

#include <algorithm>
#include <set>

#include "core/model/graph/graph.h"

namespace rs::rows {

/// Says how many slices of an axis belong to each record. In `kEven`, all records have equally many. Any other number
/// stands for one data-dependent partition, such as that of the result of a `Where`.
using Partition = int;
inline constexpr Partition kEven = 0;

/// One element of a small integer tensor.
struct Size {
  /// `Shared` is the same alone as in the batch. `Total` is the length of an axis that has the partition `value`.
  enum class Kind : std::uint8_t { Known, Shared, Total };

  Kind kind = Kind::Shared;
  std::int64_t value = 0;

  static Size known(std::int64_t number) { return {Kind::Known, number}; }
  [[nodiscard]] bool is(std::int64_t number) const { return kind == Kind::Known && value == number; }
  bool operator==(const Size&) const = default;
};

inline constexpr Size kBatchSize{Size::Kind::Total, kEven};

inline std::ptrdiff_t totalsIn(std::span<const Size> sizes) {
  return std::ranges::count(sizes, Size::Kind::Total, &Size::kind);
}

struct Flow {
  enum class Kind : std::uint8_t {
    /// May depend on other records, or is not understood.
    Mixed,
    /// The same alone as in the batch: a constant or a weight.
    Shared,
    /// What the records give alone, concatenated along `axis`.
    Rows,
    /// As `Rows`, but its first column holds positions along an axis that has the partition `target`.
    Positions,
    /// A shape, or part of one, with a `Total` among its `sizes`.
    Sizes,
    /// The row splits of a ragged feature.
    Splits,
    /// The two results of `Unique`, which mean something only together.
    UniqueValues,
    UniqueIndices,
    /// In a loop over the records: a tensor list with an element for each, the counter before and after its increment,
    /// the loop's condition, and a value computed from the current record alone.
    RecordList,
    Counter,
    NextCounter,
    CounterInRange,
    OneRecord,
    /// In the branch of a conditional that is not taken.
    Dead,
  };

  Kind kind = Kind::Mixed;
  std::optional<Shape> shape;
  int axis = 0;
  Partition partition = kEven;
  Partition target = kEven;
  /// The elements of an integer scalar or vector, if they are followed.
  std::optional<std::vector<Size>> sizes;
  /// The node that made it, kept only while the value is handed on unchanged.
  const tf::NodeDef* origin = nullptr;
  /// Whether it is the serialized records as they were fed.
  bool records = false;
  /// Of a `Mixed` value, the first op that was not seen to keep records apart.
  std::string_view cause;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] std::optional<int> rank() const { return rankPlus(0); }
  [[nodiscard]] std::optional<int> rankPlus(int more) const {
    return shape ? std::optional(static_cast<int>(shape->size()) + more) : std::nullopt;
  }
  /// Rows along the first axis, equally many for each record.
  [[nodiscard]] bool isBatch() const { return kind == Kind::Rows && axis == 0 && partition == kEven; }
  /// Nothing unless all elements are known.
  [[nodiscard]] std::optional<Shape> numbers() const;
  /// The same rows, with another shape and axis.
  [[nodiscard]] Flow reshaped(std::optional<Shape> newShape, int newAxis) const;
  /// The same with only the rank known, if that.
  [[nodiscard]] Flow withRank(std::optional<int> newRank, int newAxis) const;

  /// The same with other sizes, and with this many axes more.
  [[nodiscard]] Flow resized(int moreAxes = 0) const { return withRank(rankPlus(moreAxes), axis); }
  /// `Sizes` if there is a `Total` among them, and otherwise `Shared`.
  static Flow ofSizes(std::vector<Size> sizes, bool scalar);
};

using enum Flow::Kind;

/// One node with its inputs. An input that it lacks is `Mixed`.
struct Call {
  Node node;
  std::vector<Flow> inputs;

  [[nodiscard]] const Flow& operator[](std::size_t position) const;
  [[nodiscard]] bool sharedFrom(std::size_t position) const;
  /// The axes listed in an input, counted from 0 in a tensor of this rank.
  [[nodiscard]] std::optional<Shape> axesIn(std::size_t position, std::optional<int> rank) const;
};

/// A node's outputs in order. In a function they are named, and `names` has the position of the first of each name.
struct Outputs {
  std::vector<Flow> flows;
  std::vector<std::pair<std::string_view, std::size_t>> names;
  /// Stands for every output past `flows`.
  Flow rest;
};

/// What the rules record while a graph is traced.
struct Notes {
  Partition lastPartition = kEven;
  /// Those in which every row of a sparse tensor has an entry.
  std::set<Partition> filled;
  /// The features whose lengths are assumed to be equal throughout the batch.
  std::set<std::string> variableKeys;
};

/// These return nothing for an op that they do not handle, and `Mixed` for a use that they cannot prove safe.
std::optional<Flow> throughLayer(const Call& call);
std::optional<Flow> throughShapeOp(const Call& call);
std::optional<Outputs> throughSparseOp(const Call& call, Notes& notes);

}  // namespace rs::rows
