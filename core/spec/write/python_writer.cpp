#include "core/spec/write/python_writer.h"

#include <absl/strings/ascii.h>

#include "core/base/text.h"

namespace rs {
namespace {

/// Once parsed, every key is a str.
std::string entryCode(std::string_view dict, Bytes key) {
  return fmt::format("{}[{}]", dict, pythonLiteral(withStrayBytesEscaped(key)));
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

bool hasBytesKey(const ParseSpec& spec) {
  return std::ranges::any_of(spec.features,
                             [](const FeatureSpec& each) { return withStrayBytesEscaped(each.key) != each.key; });
}

std::string dictCode(std::string_view name, const InferredSpec& inferred, bool lists) {
  std::string code = fmt::format("{} = {{\n", name);
  // TensorFlow sorts the keys, so if one must be bytes, all must.
  const bool bytesKeys = hasBytesKey(inferred.spec);
  for (const FeatureSpec& feature : inferred.spec.features) {
    if (feature.isList != lists) continue;
    const auto remark = inferred.remarks.find(feature.key);
    const std::string key = pythonLiteral(feature.key);
    code += fmt::format("    {}{}{}: {},{}\n", inferred.unparsable.contains(feature.key) ? "# " : "", key,
                        bytesKeys && key[0] != 'b' ? ".encode()" : "", feature.code(),
                        remark == inferred.remarks.end() ? "" : "  # " + printable(remark->second));
  }
  return code + "}\n";
}

/// For files that are not all compressed alike.
std::string compressionProbeCode(const std::set<Compression>& kinds) {
  std::vector<std::string> types;
  for (const Compression kind : kinds) types.push_back(pythonLiteral(compressionType(kind)));
  return fmt::format(R"(def compression_of(path):
    """The files are not all compressed alike, so each is tried."""
    for compression in [{}]:
        try:
            next(iter(tf.data.TFRecordDataset(path, compression_type=compression)), None)
            return compression
        except tf.errors.OpError as error:
            failure = error
    raise failure


)",
                     fmt::join(types, ", "));
}

std::string loaderCode(const Dataset& dataset, std::uint64_t strangers, bool eager = false) {
  std::set<Compression> kinds;
  bool damaged = false;
  for (const auto& shard : dataset.shards()) {
    if (shard->index.records() > 0) kinds.insert(shard->index.compression);
    damaged |= !shard->index.layout.damage.empty() || !shard->index.stream.faults.empty();
  }
  std::vector<std::string> lines;
  if (damaged)
    lines.emplace_back(
        "# TensorFlow stops at damage in these files. `recordscope export` writes their sound records anew.");
  if (strangers > 0)
    lines.push_back(fmt::format("# Parsing fails at {}. `recordscope export --without-findings` leaves them out.",
                                counted(strangers, "record that is no Example", "records that are no Examples")));
  if (kinds.size() > 1) {
    lines.insert(lines.end(),
                 {"paths = [str(path) for path in tf.nest.flatten(paths)]",
                  "files = tf.data.Dataset.from_tensor_slices((paths, [compression_of(path) for path in paths]))",
                  "records = files.flat_map(tf.data.TFRecordDataset)"});
  } else {
    const std::string type = kinds.empty() ? "" : compressionType(*kinds.begin());
    lines.push_back(fmt::format("records = tf.data.TFRecordDataset(paths{})",
                                type.empty() ? "" : ", compression_type=" + pythonLiteral(type)));
  }
  lines.emplace_back(eager ? "return map(parse, records)"
                           : "return records.map(parse, num_parallel_calls=tf.data.AUTOTUNE)");
  return (kinds.size() > 1 ? compressionProbeCode(kinds) : "") + "def load(paths):\n" + indented(lines);
}

/// Statements that decode the tensor `value` and leave the result in it. They may read `features`.
std::vector<std::string> decodingLines(const Decoding& decoding) {
  using enum Decoding::Step;
  std::vector<std::string> lines;
  const auto add = [&](std::string_view function, const std::string& more, std::string_view after = {}) {
    lines.push_back(fmt::format("value = tf.{}(value{}{}){}", function, more.empty() ? "" : ", ", more, after));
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
  if (decoding.wrapping == Wrapping::Gzip) add("io.decode_compressed", "\"GZIP\"");
  if (decoding.headerSize > 0) add("strings.substr", fmt::format("{}, -1", decoding.headerSize), "  # the .npy header");

  const std::string dtype = dtypeCode(decoding.dtype);
  const bool floatPixels = decoding.step == Image && decoding.dtype == DType::Float32 && decoding.channels == 4 &&
                           decoding.shape && decoding.shape->back() == 1;
  const bool animated = decoding.shape && decoding.shape->size() == 4;
  if (decoding.step == Raw)
    add("io.decode_raw", dtype + (decoding.bigEndian || decoding.layout.bigEndian ? ", little_endian=False" : ""));
  if (decoding.step == Tensor) add("io.parse_tensor", dtype);
  if (decoding.step == Wav) add("audio.decode_wav", "", ".audio");
  if (decoding.step == Image && animated) add("io.decode_gif", "");
  if (decoding.step == Image && !animated)
    add("io.decode_image", fmt::format("channels={}{}, expand_animations=False", decoding.channels,
                                       decoding.dtype == DType::UInt8 || floatPixels ? "" : ", dtype=" + dtype));
  if (floatPixels) add("bitcast", dtype, "[..., None]  # the four bytes of each pixel are one number");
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

}  // namespace

std::string decodingCode(const FeatureSpec& feature) {
  if (!feature.decoding) return {};
  const bool several = holdsSeveralStrings(feature);
  return fmt::format("value = {}{}\n{}", entryCode("features", feature.key),
                     several ? "[0]  # or each, with tf.map_fn" : "",
                     fmt::join(decodingLines(*feature.decoding), "\n"));
}

std::string batchDecodingCode(const FeatureSpec& feature) {
  if (!feature.decoding) return {};
  std::vector<std::string> lines = decodingLines(*feature.decoding);
  lines.emplace_back("return value");
  const std::string values = fmt::format("tf.reshape({}, [-1])", entryCode("inputs", feature.key));
  return fmt::format("def decode(value):\n{}\n{} = {}", indented(lines), entryCode("outputs", feature.key),
                     mappedCode(*feature.decoding, "decode", values));
}

std::string parserModule(const Dataset& dataset, const InferredSpec& inferred) {
  if (const TranslatorPtr translator = dataset.fileList().knownTranslator()) {
    // Python's protobuf classes work only on eager tensors.
    const std::string loader = loaderCode(dataset, 0, translator->traits().isIrregular);
    const std::vector<std::string>& lines = translator->traits().parsing;
    return fmt::format("import tensorflow as tf\n\n\ndef parse(serialized):\n{}\n\n{}", indented(lines), loader);
  }
  const bool sequence = inferred.spec.op == ParseSpec::Op::SequenceExample;
  std::string module = "import tensorflow as tf\n\n" + dictCode("FEATURES", inferred, false);
  if (sequence) module += dictCode("FEATURE_LISTS", inferred, true);
  std::vector<std::string> parse{"features = tf.io.parse_single_example(serialized, FEATURES)"};
  if (sequence)
    parse = {"features, lists = tf.io.parse_single_sequence_example(serialized, FEATURES, FEATURE_LISTS)",
             "features.update(lists)"};

  if (hasBytesKey(inferred.spec))
    parse.emplace_back(
        R"(features = {key.decode(errors="backslashreplace"): value for key, value in features.items()})");
  std::set<std::string> names;
  for (const FeatureSpec& feature : inferred.spec.features) {
    const auto withheld = inferred.withheld.find(feature.key);
    if (inferred.unparsable.contains(feature.key) || (!feature.decoding && withheld == inferred.withheld.end()))
      continue;
    const Decoding& decoding = feature.decoding ? *feature.decoding : withheld->second;
    const std::string name = functionName(feature.key, names);
    const bool sized = !sizeKeysOf(decoding).empty();
    std::vector<std::string> lines = decodingLines(decoding);
    lines.emplace_back("return value");
    module += fmt::format("\n\ndef {}(value{}):\n{}", name, sized ? ", features" : "", indented(lines));
    const std::string entry = entryCode("features", feature.key);
    const std::string each = sized ? fmt::format("lambda value: {}(value, features)", name) : name;
    const std::string call = holdsSeveralStrings(feature)
                                 ? mappedCode(decoding, each, entry)
                                 : fmt::format("{}({}{})", name, entry, sized ? ", features" : "");
    if (!feature.decoding)
      parse.emplace_back(
          "# This fails on some records. Use it once `recordscope export --without-findings` has left them out:");
    parse.push_back(fmt::format("{}{} = {}", feature.decoding ? "" : "# ", entry, call));
  }
  parse.emplace_back("return features");
  return fmt::format("{}\n\ndef parse(serialized):\n{}\n\n{}", module, indented(parse),
                     loaderCode(dataset, inferred.strangers));
}

}  // namespace rs
