// TensorFlow's own kinds of record, by their field numbers.
#include <algorithm>

#include "core/media/codecs/decode.h"
#include "core/media/codecs/field_tree.h"
#include "core/media/codecs/probe.h"
#include "core/messages/fields.h"
#include "core/messages/translator.h"
#include "core/records/framing.h"

namespace rs {
namespace {

/// Examples are in field 1, and their context in field 2.
bool addRankingList(Bytes stored, ExampleBuilder& example) {
  WireReader reader(stored);
  Example inner;
  for (WireField field; reader.next(field);) {
    if ((!field.isSized(1) && !field.isSized(2)) || inner.parse(field.bytes) != PayloadKind::Example) return false;
    field.number == 1 ? example.addStep("examples/", inner) : example.addFeatures("context/", inner);
  }
  return reader.finished();
}

void addSummaryValue(Bytes value, ExampleBuilder& example) {
  const std::string key = "summary/" + std::string(sizedField(value, {1}));
  example.declare(key, FeatureType::None);
  WireReader reader(value);
  for (WireField field; reader.next(field);) {
    if (field.number == 2 && field.type == WireType::Fixed32) example.add(key, load<float>(field.bytes.data()));
    if (field.isSized(4) || field.isSized(6)) example.add(key, sizedField(field.bytes, {4}));
    if (field.isSized(5)) example.add(key, field.bytes);
    if (!field.isSized(8)) continue;
    // Pictures come after their width and height.
    std::vector<Bytes> pictures = sizedFields(field.bytes, 8);
    std::erase_if(pictures, [](Bytes each) { return sniff(each) == Kind::Unknown; });
    for (const Bytes picture : pictures) example.add(key, picture);
    if (pictures.empty() && !addTensor(example, key, field.bytes)) example.add(key, field.bytes);
  }
}

bool addEvent(Bytes stored, ExampleBuilder& example) {
  constexpr std::array<const char*, 11> kNames{"",
                                               "",
                                               "",
                                               "file_version",
                                               "graph_def",
                                               "summary",
                                               "log_message",
                                               "session_log",
                                               "tagged_run_metadata",
                                               "meta_graph_def",
                                               "source_metadata"};
  std::int64_t step = 0;
  bool hasContent = false;
  WireReader reader(stored);
  for (WireField field; reader.next(field);) {
    if (field.number == 1 && field.type == WireType::Fixed64) {
      example.add("wall_time", load<double>(field.bytes.data()));
    } else if (field.number == 2 && field.type == WireType::Varint) {
      step = static_cast<std::int64_t>(field.value);
    } else if (field.isSized(5)) {
      hasContent = true;
      for (const Bytes value : sizedFields(field.bytes, 1)) addSummaryValue(value, example);
    } else if (field.type == WireType::Sized && field.number >= 3 && field.number < kNames.size()) {
      hasContent = true;
      example.add(kNames.at(field.number), field.bytes);
    } else {
      return false;
    }
  }
  example.add("step", step);
  return reader.finished() && hasContent && stored.starts_with('\x09');
}

/// Any message may have a double and then others, so a log is known by its version or by a tagged summary.
bool provesEventLog(Bytes stored) {
  return sizedField(stored, {3}).starts_with("brain.Event") || !sizedField(stored, {5, 1, 1}).empty();
}

/// A PredictionLog of TensorFlow Serving, as warm-up files hold them.
bool addServingLog(Bytes stored, ExampleBuilder& example) {
  constexpr std::array<std::pair<std::uint32_t, Bytes>, 3> kMethods{{{2, "classify"}, {3, "regress"}, {6, "predict"}}};
  for (const auto& [number, method] : kMethods) {
    const Bytes request = sizedField(stored, {number, 1});
    if (sizedFields(request, 2).empty()) continue;
    example.add("method", method);
    example.add("model", sizedField(request, {1, 1}));
    example.add("signature", sizedField(request, {1, 3}));
    const auto addTensors = [&](const std::string& prefix, const std::vector<Bytes>& entries) {
      return std::ranges::all_of(entries, [&](Bytes entry) {
        return addTensor(example, prefix + std::string(sizedField(entry, {1})), sizedField(entry, {2}));
      });
    };
    if (method == "predict")
      return addTensors("inputs/", sizedFields(request, 2)) &&
             addTensors("outputs/", sizedFields(sizedField(stored, {number, 2}), 1));
    const Bytes plain = sizedField(request, {2, 1});
    const Bytes list = plain.empty() ? sizedField(request, {2, 2}) : plain;
    return !list.empty() && addRankingList(list, example);
  }
  return false;
}

bool addBareTensor(Bytes stored, ExampleBuilder& example) {
  return addTensor(example, "tensor", stored);
}

/// Keyed by the numbers of their fields.
bool addPicturesIn(Bytes message, const std::string& prefix, int depth, ExampleBuilder& example) {
  constexpr int kDeepest = 12;
  bool any = false;
  WireReader reader(message);
  for (WireField field; reader.next(field);) {
    if (field.type != WireType::Sized) continue;
    const std::string key = prefix + '/' + std::to_string(field.number);
    if (const Header header = probe(field.bytes); isEncodedPicture(header.kind) && header.hasShape) {
      example.add(key, field.bytes);
      any = true;
    } else if (depth < kDeepest && parsesAsMessage(field.bytes)) {
      any |= addPicturesIn(field.bytes, key, depth + 1, example);
    }
  }
  return any;
}

bool addUnknownMessage(Bytes stored, ExampleBuilder& example) {
  example.add("message", stored);
  addPicturesIn(stored, "message", 0, example);
  return parsesAsMessage(stored);
}

class KnownTranslator final : public Translator {
 public:
  using Add = bool (*)(Bytes, ExampleBuilder&);
  KnownTranslator(Traits traits, Add add) : Translator(std::move(traits)), add_(add) {}
  bool translate(Bytes stored, ExampleBuilder& example) const override { return add_(stored, example); }

 private:
  Add add_;
};

class ElementTranslator final : public Translator {
 public:
  explicit ElementTranslator(std::vector<std::string> keys)
      : Translator({.title = "elements of Dataset.save", .isSavedDataset = true}), keys_(std::move(keys)) {}

  bool translate(Bytes stored, ExampleBuilder& example) const override {
    if (keys_.size() == 1) return addTensor(example, keys_[0], stored);
    // The tensors of a damaged file cannot be told apart into elements.
    if (!startsWithHeader(stored)) return addBareTensor(stored, example);
    for (const std::string& key : keys_) {
      if (!startsWithHeader(stored)) return false;
      const Bytes tensor = stored.substr(kHeaderSize, payloadLength(stored.data()));
      // A ragged or sparse one is a variant.
      if (!addTensor(example, key, tensor)) example.add(key, tensor);
      stored.remove_prefix(std::min(stored.size(), tensor.size() + kFrameOverhead));
    }
    return true;
  }

 private:
  std::vector<std::string> keys_;
};

}  // namespace

bool addTensor(ExampleBuilder& example, const std::string& key, Bytes tensor) {
  const Header header = probe(tensor);
  if (header.kind != Kind::Tensor) return false;
  const DType dtype = header.dtype;
  const bool isList =
      header.rank <= 1 && dtype != DType::UInt64 && dtype != DType::Complex64 && dtype != DType::Complex128;
  const auto decoded = isList && !(dtype == DType::UInt8 && header.rank == 1) ? decode(tensor) : fail("kept whole");
  if (!decoded) {
    example.add(key, tensor);
    return true;
  }
  const Array& array = decoded->array;
  example.declare(key, dtype == DType::String || dtype == DType::Float64 ? FeatureType::Binary
                       : isFloating(dtype)                               ? FeatureType::Float
                                                                         : FeatureType::Int64);
  for (std::size_t index = 0; index < array.size(); ++index) {
    if (dtype == DType::String) {
      example.add(key, Bytes(array.strings[index]));
    } else if (dtype == DType::Float64) {
      example.add(key, array.number(index));
    } else if (isFloating(dtype)) {
      example.add(key, static_cast<float>(array.number(index)));
    } else {
      example.add(key, dtype == DType::Int64 ? load<std::int64_t>(&array.data[8 * index])
                                             : static_cast<std::int64_t>(array.number(index)));
    }
  }
  return true;
}

TranslatorPtr translatorFitting(std::span<const std::string> samples) {
  if (samples.empty()) return nullptr;
  const auto fits = [&](KnownTranslator::Add add) {
    return 2 * std::ranges::count_if(samples,
                                     [add](Bytes sample) {
                                       ExampleBuilder unused;
                                       return add(sample, unused);
                                     }) >
           std::ssize(samples);
  };
  const auto irregular = [](std::string title, std::vector<std::string> parsing, KnownTranslator::Add add) {
    return std::make_shared<KnownTranslator>(Translator::Traits{std::move(title), std::move(parsing), true}, add);
  };
  if (fits(addEvent) && std::ranges::any_of(samples, provesEventLog))
    return irregular("events of a log", {"return tf.compat.v1.Event.FromString(serialized.numpy())"}, addEvent);
  if (fits(addRankingList))
    return irregular("ranking lists",
                     {"from tensorflow_serving.apis import input_pb2",
                      "return input_pb2.ExampleListWithContext.FromString(serialized.numpy())"},
                     addRankingList);
  if (fits(addServingLog))
    return irregular("logs of TensorFlow Serving",
                     {"from tensorflow_serving.apis import prediction_log_pb2",
                      "return prediction_log_pb2.PredictionLog.FromString(serialized.numpy())"},
                     addServingLog);
  if (fits(addBareTensor)) {
    const std::string parsing =
        fmt::format("return tf.io.parse_tensor(serialized, tf.{})", dtypeName(probe(samples[0]).dtype));
    return std::make_shared<KnownTranslator>(Translator::Traits{"serialized tensors", {parsing}}, addBareTensor);
  }
  const auto hasPictures = [](Bytes sample) {
    ExampleBuilder unused;
    return parsesAsMessage(sample) && addPicturesIn(sample, "", 0, unused);
  };
  return std::ranges::any_of(samples, hasPictures) ? irregular("messages with pictures", {}, addUnknownMessage)
                                                   : nullptr;
}

TranslatorPtr elementTranslator(std::vector<std::string> keys) {
  return std::make_shared<ElementTranslator>(std::move(keys));
}

}  // namespace rs
