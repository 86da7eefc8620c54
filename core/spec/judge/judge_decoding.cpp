#include <algorithm>

#include "core/base/text.h"
#include "core/spec/judge/after_parse.h"

namespace rs {
namespace {

class OpRun {
 public:
  OpRun(std::span<const ValueOp> ops, IntsOfKey intsOf) : ops_(ops), intsOf_(intsOf), results_(ops.size()) {}

  /// Follows one of the feature's strings through the tree, or else only its shape.
  void run(const Shape& parsed, std::optional<Bytes> value) {
    results_[0].reached = true;
    results_[0].shape = parsed;
    results_[0].value = value;
    for (std::size_t place = 1; place < ops_.size() && !isRejection(verdict.fault); ++place) {
      const Output& given = results_[ops_[place].input];
      Output& made = results_[place];
      made.reached = given.reached && (given.value || ops_[place].changesOnlyShape());
      if (!made.reached) continue;
      made.shape = given.shape;
      made.value = given.value;
      made.decoded = given.decoded;
      ValueVerdict outcome = ops_[place].changesOnlyShape() ? shapeBy(ops_[place], made) : decodeBy(ops_[place], made);
      made.reached = outcome.fault == Fault::None;
      verdict.add(std::move(outcome));
    }
  }

  ValueVerdict verdict;

 private:
  struct Output {
    bool reached = false;
    bool decoded = false;
    Shape shape;
    /// The string, or the one that the numbers came from.
    std::optional<Bytes> value;
    std::string unwrapped;
    /// That of the first string that this op got.
    std::optional<std::size_t> size;
  };

  static ValueVerdict decodeBy(const ValueOp& op, Output& made) {
    const Bytes value = made.value.value_or(Bytes());
    if (op.kind < ValueOp::Kind::Raw) {
      ValueVerdict outcome = judgeUnwrapping(op, value, made.unwrapped);
      made.value = made.unwrapped;
      return outcome;
    }
    const std::size_t first = made.size.value_or(value.size());
    made.size = first;
    if (op.takesAllStrings && first != value.size())
      return undecodable("its strings have {} and {}, and decode_raw needs one size", grouped(first),
                         counted(value.size(), "byte"));
    made.decoded = true;
    return judgeDecoder(op, value, made.shape);
  }

  /// Puts in the sizes that the record's own features give.
  ValueVerdict takeSizes(ValueOp& reshape) const {
    const auto missing = [](const std::string& key) {
      return ValueVerdict{Fault::NotJudged, fmt::format("its shape comes from {}, which it lacks", quoteName(key))};
    };
    if (!reshape.shapeKey.empty()) {
      const auto sizes = intsOf_(reshape.shapeKey);
      if (!sizes) return missing(reshape.shapeKey);
      // Sizes that are stated stand, as they do in TensorFlow Datasets.
      reshape.sizes.resize(sizes->size(), kUnknownSize);
      for (std::size_t axis = 0; axis < sizes->size(); ++axis) {
        if (reshape.sizes[axis] == kUnknownSize) reshape.sizes[axis] = (*sizes)[axis];
      }
    }
    for (std::size_t axis = 0; axis < std::min(reshape.sizeKeys.size(), reshape.sizes.size()); ++axis) {
      if (reshape.sizeKeys[axis].empty()) continue;
      const auto size = intsOf_(reshape.sizeKeys[axis]);
      if (!size || size->size() != 1) return missing(reshape.sizeKeys[axis]);
      reshape.sizes[axis] = size->front();
    }
    if (std::ranges::any_of(reshape.sizes, [](std::int64_t size) { return size < kUnknownSize; }))
      return undecodable("its own features give it the shape [{}]", fmt::join(reshape.sizes, ", "));
    return {};
  }

  ValueVerdict shapeBy(const ValueOp& stated, Output& made) const {
    std::optional<ValueOp> sized;
    if (!stated.sizeKeys.empty() || !stated.shapeKey.empty()) {
      if (ValueVerdict outcome = takeSizes(sized.emplace(stated)); outcome.fault != Fault::None) return outcome;
    }
    const ValueOp& op = sized ? *sized : stated;
    const auto subject = [&] {
      return made.decoded ? whatBytesAre(made.value.value_or(Bytes())) + ", which decode to" : "it has";
    };
    const std::int64_t rows = made.shape.size() > 1 ? made.shape[0] : 1;
    if (const std::string why = applyToShape(op, made.shape); !why.empty()) return undecodable("{} {}", subject(), why);
    if (!op.spillsIntoBatch || made.shape[0] == rows || made.shape[0] == kUnknownSize) return {};
    return {Fault::Spilled,
            fmt::format("{} {}: {} of {}", subject(), counted(elementCount(made.shape).value_or(0), "value"),
                        counted(made.shape[0], "row"), shapeText({made.shape.begin() + 1, made.shape.end()}))};
  }

  std::span<const ValueOp> ops_;
  IntsOfKey intsOf_;
  std::vector<Output> results_;
};

}  // namespace

std::vector<ValueOp> opsOf(const Decoding& decoding) {
  using enum ValueOp::Kind;
  // The written parser takes off wrappings in more ways than one op does, and reshapes a list of numbers as it is.
  if (decoding.wrapping != Wrapping::None || decoding.step == Decoding::Step::Reshape) return {};
  constexpr std::array kKinds{Raw, Tensor, Image, Wav};
  std::vector<ValueOp> ops{{},
                           {.kind = kKinds.at(static_cast<std::size_t>(decoding.step)),
                            .dtype = decoding.dtype,
                            .channels = decoding.channels,
                            .headerSize = decoding.headerSize}};
  if (decoding.shape && decoding.step != Decoding::Step::Wav)
    ops.push_back({.kind = Reshape, .sizes = *decoding.shape, .input = 1});
  return ops;
}

ValueVerdict judgeOps(std::span<const ValueOp> ops, std::uint64_t count, std::span<const Bytes> strings,
                      IntsOfKey intsOf) {
  Shape parsed = ops[0].sizes;
  if (const auto open = std::ranges::find(parsed, kUnknownSize); open != parsed.end()) {
    *open = 1;
    *open = static_cast<std::int64_t>(count / std::max<std::uint64_t>(1, elementCount(parsed).value_or(1)));
  }
  OpRun run(ops, intsOf);
  if (strings.empty()) run.run(parsed, std::nullopt);
  for (const Bytes value : strings) run.run(parsed, value);
  return std::move(run.verdict);
}

}  // namespace rs
