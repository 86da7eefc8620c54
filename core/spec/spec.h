// What a parser asks of each record. Plain values, usable on any thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/example/feature.h"
#include "core/media/layout.h"
#include "core/spec/constraint.h"
#include "core/spec/value_op.h"

namespace rs {

/// What is done to each value after parsing.
struct Decoding {
  /// `decode_raw`, `parse_tensor`, `decode_image`, `decode_wav`; or, for a list of numbers, only the reshape.
  enum class Step : std::uint8_t { Raw, Tensor, Image, Wav, Reshape };

  Step step = Step::Raw;
  DType dtype = DType::UInt8;
  /// Of one value, with unknown sizes where they vary. Nothing if even the rank is not known.
  std::optional<Shape> shape;
  /// Whether the reshape has a -1 for the batch, so that a value too large silently makes several rows.
  bool spillsIntoBatch = false;
  /// The int features that give unknown sizes: one for each axis, empty where none does. Or the one with all sizes.
  std::vector<std::string> sizeKeys;
  std::string shapeKey;
  /// Asked of a picture's decoder; 0 for those stored.
  int channels = 0;
  Wrapping wrapping = Wrapping::None;
  /// Bytes before the elements, and their order.
  std::size_t headerSize = 0;
  bool bigEndian = false;
  bool columnMajor = false;
  PictureLayout layout;
  /// Why, if the data does not state it: "a guess: the size is that of a square".
  std::string reason;

  /// "decode_raw", …, or "reshape".
  [[nodiscard]] std::string_view stepName() const;

  bool operator==(const Decoding&) const = default;
};

/// Another feature, or a fixed length, that gives a list of values its rows or its places.
struct Partition {
  enum class Kind : std::uint8_t { RowLengths, RowSplits, RowStarts, RowLimits, ValueRowIds, Uniform, SparseIndex };

  Kind kind = Kind::RowLengths;
  std::string key;
  /// The length of `Uniform` rows; the size of a `SparseIndex`'s axis.
  std::int64_t size = kUnknownSize;

  bool operator==(const Partition&) const = default;
};

struct FeatureSpec {
  /// FixedLenFeature, FixedLenSequenceFeature, VarLenFeature and RaggedFeature.
  enum class Form : std::uint8_t { Fixed, Rows, Sparse, Ragged };

  std::string key;
  FeatureType type = FeatureType::None;
  Form form = Form::Fixed;
  /// Of the feature if it is `Fixed`; of each row or step if `Rows`.
  Shape shape;
  /// No default, or `allow_missing=False`.
  bool required = false;
  /// Asked of a SequenceExample's feature lists.
  bool isList = false;
  /// Why TensorFlow refuses this entry whatever the data; empty if it does not.
  std::string refusal;
  std::optional<Decoding> decoding;
  /// All that is done to it after parsing, where that is known op by op. It is judged in place of `decoding`.
  std::vector<ValueOp> ops;
  /// What `ops` get where a bytes feature is absent.
  std::vector<std::string> defaultStrings;
  /// Of a RaggedFeature, outermost first, or of a SparseFeature. Their keys are features of the spec too.
  std::vector<Partition> partitions;
  /// Whether TensorFlow checks them: `validate=True`, or `already_sorted=False`.
  bool validated = false;
  /// Whether a FixedLenSequenceFeature has a `default_value`.
  bool padded = false;

  [[nodiscard]] bool isDense() const { return form == Form::Fixed || form == Form::Rows; }
  /// "tf.io.FixedLenFeature([], tf.int64)", with -1, NaN or an empty string for a default.
  [[nodiscard]] std::string code() const;
  /// The same after its key, as in a dict.
  [[nodiscard]] std::string entryCode() const;
  /// "int64 scalar, required", "float32 rows of 3", "any number of strings".
  [[nodiscard]] std::string text() const;
  /// Of the parsed tensor, for one record.
  [[nodiscard]] Shape parsedShape() const;

  bool operator==(const FeatureSpec&) const = default;
};

/// A part of a spec, schema or graph that bears on the verdict, and that we do not judge.
struct Unjudged {
  /// A noun phrase, printable: "`tf.io.decode_raw` on line 4".
  std::string part;
  std::optional<std::string> feature;

  bool operator==(const Unjudged&) const = default;
};

struct ParseSpec {
  /// ParseExample, or ParseSequenceExample. A bare dict does not say which it is for.
  enum class Op : std::uint8_t { Unsaid, Example, SequenceExample };

  Op op = Op::Unsaid;
  std::vector<FeatureSpec> features;
  std::vector<Unjudged> unjudged;
  std::vector<Constraint> constraints;
  /// Whether the parse function takes a vector of records, which changes how partitions are checked.
  bool batched = false;

  bool operator==(const ParseSpec&) const = default;
};

/// Gives a `refusal` to each entry that the spec's op does not take. The op must be settled.
void addRefusals(ParseSpec& spec);
/// The same for entries of one call that read one key in two ways.
void refuseSharedKeys(ParseSpec& spec);

DType dtypeOf(FeatureType type);
/// "tf.float32".
std::string dtypeCode(DType dtype);
/// "[28, 28]", with `unknown` for each unknown size.
std::string shapeCode(const Shape& shape, std::string_view unknown = "None");

/// Python that parses a feature of any length, and pads or cuts it, or each step of a list, to `length` values.
std::string paddingCode(Bytes key, FeatureType type, bool isList, std::uint64_t length);

/// `{KEY: {dtype, shape, required}}`, of the features or else of the feature lists.
void writeFeatureSpecs(JsonWriter& json, const ParseSpec& spec, bool lists);

}  // namespace rs
