#include "core/spec/python_writer.h"

#include <set>

#include <absl/strings/ascii.h>

#include "core/base/text.h"

namespace rs {
namespace {

std::string entryCode(std::string_view dict, Bytes key) {
  return fmt::format("{}[{}]", dict, pythonLiteral(key));
}

std::string indented(const std::vector<std::string>& lines) {
  return fmt::format("    {}\n", fmt::join(lines, "\n    "));
}

/// The keys of the record that a decoding reads its sizes from.
std::vector<std::string> sizeKeysOf(const Decoding& decoding) {
  std::vector<std::string> keys = decoding.shapeKey.empty() ? decoding.sizeKeys : std::vector{decoding.shapeKey};
  std::erase(keys, "");
  return decoding.shape ? keys : std::vector<std::string>();
}

std::string reshapeTarget(const Decoding& decoding, const Shape& shape) {
  if (!decoding.shapeKey.empty()) return entryCode("features", decoding.shapeKey);
  std::vector<std::string> sizes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const bool keyed = axis < decoding.sizeKeys.size() && !decoding.sizeKeys[axis].empty();
    sizes.push_back(keyed ? fmt::format("tf.cast({}, tf.int64)", entryCode("features", decoding.sizeKeys[axis]))
                          : std::to_string(shape[axis]));
  }
  if (decoding.columnMajor) std::ranges::reverse(sizes);
  return fmt::format("[{}]", fmt::join(sizes, ", "));
}

/// An ASCII name that no other feature's function has.
std::string functionName(Bytes key, std::set<std::string>& taken) {
  std::string name = "decode_";
  for (const char letter : key.substr(0, 40)) name += absl::ascii_isalnum(letter) ? absl::ascii_tolower(letter) : '_';
  for (const std::string stem = name; !taken.insert(name).second;)
    name = fmt::format("{}_{}", stem, taken.size() + name.size());
  return name;
}

/// Applies `function` to each of several strings, stacking the results if their shapes allow it.
std::string mappedCode(const Decoding& decoding, const std::string& function, const std::string& values) {
  const std::string dtype = dtypeCode(decoding.dtype);
  if (decoding.shape && elementCount(*decoding.shape))
    return fmt::format("tf.map_fn({}, {}, fn_output_signature=tf.TensorSpec({}, {}))", function, values,
                       shapeCode(*decoding.shape), dtype);
  const std::string shape = decoding.shape ? shapeCode(*decoding.shape) : "None";
  return fmt::format("tf.map_fn({}, {}, fn_output_signature=tf.RaggedTensorSpec({}, {}, ragged_rank=0))", function,
                     values, shape, dtype);
}

bool holdsSeveralStrings(const FeatureSpec& feature) {
  return feature.type == FeatureType::Binary && !feature.parsedShape().empty();
}

std::string dictCode(std::string_view name, const InferredSpec& inferred, bool lists) {
  std::string code = fmt::format("{} = {{\n", name);
  for (const FeatureSpec& feature : inferred.spec.features) {
    if (feature.isList != lists) continue;
    const auto remark = inferred.remarks.find(feature.key);
    code += fmt::format("    {}: {},{}\n", pythonLiteral(feature.key), feature.code(),
                        remark == inferred.remarks.end() ? "" : "  # " + printable(remark->second));
  }
  return code + "}\n";
}

std::string loaderCode(const Dataset& dataset, bool losesRecords) {
  const Compression compression =
      dataset.recordCount() > 0 ? dataset.shard(dataset.shardOf(0)).index.compression : Compression::None;
  const std::string type =
      compression == Compression::None ? "" : fmt::format(", compression_type=\"{}\"", compressionType(compression));
  std::vector<std::string> lines{fmt::format("records = tf.data.TFRecordDataset(paths{})", type)};
  const auto differs = [compression](const auto& shard) {
    return shard->index.records() > 0 && shard->index.compression != compression;
  };
  if (std::ranges::any_of(dataset.shards(), differs))
    lines.insert(lines.begin(), "# The files are not all compressed alike; this reads those that are like the first.");
  if (losesRecords)
    lines.emplace_back("# Leaves out, with a warning, the records that cannot be read as the others are.");
  lines.push_back(fmt::format("return records.map(parse, num_parallel_calls=tf.data.AUTOTUNE){}",
                              losesRecords ? ".ignore_errors(log_warning=True)" : ""));
  return "def load(paths):\n" + indented(lines);
}

}  // namespace

std::string compressionType(Compression compression) {
  return compression == Compression::None ? "" : absl::AsciiStrToUpper(std::string(compressionName(compression)));
}

std::vector<std::string> decodingLines(const Decoding& decoding, std::string_view value) {
  using enum Decoding::Step;
  std::vector<std::string> lines;
  const auto add = [&](std::string_view function, const std::string& more, std::string_view after = {}) {
    lines.push_back(fmt::format("{0} = tf.{1}({0}{2}{3}){4}", value, function, more.empty() ? "" : ", ", more, after));
  };
  if (decoding.step == Raw && decoding.headerSize == 0)
    lines.emplace_back("# Raw bytes store no dtype or shape: decode_raw gives a flat vector.");
  if (!decoding.reason.empty()) lines.push_back("# " + printable(decoding.reason));
  if (decoding.wrapping == Wrapping::Base64) {
    add("strings.regex_replace", R"(r"^data:[^,]*,|\s", "")");
    add("strings.regex_replace", R"(r"\+", "-")");
    add("strings.regex_replace", R"("/", "_")");
    add("io.decode_base64", "");
  }
  if (decoding.wrapping == Wrapping::Zlib) add("io.decode_compressed", "\"ZLIB\"");
  if (decoding.headerSize > 0) add("strings.substr", fmt::format("{}, -1", decoding.headerSize), "  # the .npy header");

  const std::string dtype = dtypeCode(decoding.dtype);
  const bool animated = decoding.shape && decoding.shape->size() == 4;
  if (decoding.step == Raw) add("io.decode_raw", dtype + (decoding.bigEndian ? ", little_endian=False" : ""));
  if (decoding.step == Tensor) add("io.parse_tensor", dtype);
  if (decoding.step == Wav) add("audio.decode_wav", "", ".audio");
  if (decoding.step == Image && animated) add("io.decode_gif", "");
  if (decoding.step == Image && !animated)
    add("io.decode_image", fmt::format("channels={}{}, expand_animations=False", decoding.channels,
                                       decoding.dtype == DType::UInt8 ? "" : ", dtype=" + dtype));
  if (!decoding.shape) return lines;

  const Shape& shape = *decoding.shape;
  const bool stated =
      decoding.step == Image || decoding.step == Wav || (decoding.step == Tensor && decoding.reason.empty());
  if (!stated && shape != Shape{kUnknownSize}) add("reshape", reshapeTarget(decoding, shape));
  if (decoding.columnMajor) add("transpose", "", "  # stored in Fortran order");
  if (stated || !sizeKeysOf(decoding).empty()) add("ensure_shape", shapeCode(shape));
  if (decoding.layout.bgr)
    add("reverse", decoding.layout.axes == Axes::ChannelsFirst ? "[-3]" : "[-1]", "  # BGR to RGB");
  return lines;
}

std::string decodingCode(const FeatureSpec& feature) {
  if (!feature.decoding) return {};
  const bool several = holdsSeveralStrings(feature);
  return fmt::format("value = {}{}\n{}", entryCode("features", feature.key),
                     several ? "[0]  # or each, with tf.map_fn" : "",
                     fmt::join(decodingLines(*feature.decoding, "value"), "\n"));
}

std::string batchDecodingCode(const FeatureSpec& feature) {
  if (!feature.decoding) return {};
  std::vector<std::string> lines = decodingLines(*feature.decoding, "value");
  lines.emplace_back("return value");
  const std::string values = fmt::format("tf.reshape({}, [-1])", entryCode("inputs", feature.key));
  return fmt::format("def decode(value):\n{}\n{} = {}", indented(lines), entryCode("outputs", feature.key),
                     mappedCode(*feature.decoding, "decode", values));
}

std::string parserModule(const Dataset& dataset, const InferredSpec& inferred) {
  const bool sequence = inferred.spec.op == ParseSpec::Op::SequenceExample;
  std::string module = "import tensorflow as tf\n\n" + dictCode("FEATURES", inferred, false);
  if (sequence) module += dictCode("FEATURE_LISTS", inferred, true);
  std::vector<std::string> parse{"features = tf.io.parse_single_example(serialized, FEATURES)"};
  if (sequence)
    parse = {"features, lists = tf.io.parse_single_sequence_example(serialized, FEATURES, FEATURE_LISTS)",
             "features.update(lists)"};

  std::set<std::string> names;
  for (const FeatureSpec& feature : inferred.spec.features) {
    if (!feature.decoding) continue;
    const std::string name = functionName(feature.key, names);
    const bool sized = !sizeKeysOf(*feature.decoding).empty();
    std::vector<std::string> lines = decodingLines(*feature.decoding, "value");
    lines.emplace_back("return value");
    module += fmt::format("\n\ndef {}(value{}):\n{}", name, sized ? ", features" : "", indented(lines));
    const std::string entry = entryCode("features", feature.key);
    const std::string each = sized ? fmt::format("lambda value: {}(value, features)", name) : name;
    parse.push_back(entry + " = " +
                    (holdsSeveralStrings(feature) ? mappedCode(*feature.decoding, each, entry)
                                                  : fmt::format("{}({}{})", name, entry, sized ? ", features" : "")));
  }
  parse.emplace_back("return features");
  return fmt::format("{}\n\ndef parse(serialized):\n{}\n\n{}", module, indented(parse),
                     loaderCode(dataset, inferred.losesRecords));
}

}  // namespace rs
