#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/output.h"
#include "core/base/text.h"
#include "core/dataset/record_reader.h"
#include "core/media/infer/sampling.h"
#include "core/media/render/render.h"

namespace rs {
namespace {

struct ImageOptions {
  Inputs inputs;
  std::uint64_t record = 0;
  std::optional<std::string> feature;
  std::uint64_t index = 0;
  std::optional<std::string> view;
  std::string output;
};

/// The record's features, and the first step of each of its lists.
std::vector<const Feature*> leadingFeatures(const Example& example) {
  std::vector<const Feature*> features;
  for (const Feature& feature : example.features()) features.push_back(&feature);
  for (const FeatureList& list : example.featureLists()) {
    if (!list.steps.empty()) features.push_back(list.steps.data());
  }
  return features;
}

Result<const Feature*> namedFeature(const Example& example, const std::string& key) {
  std::vector<std::string> keys;
  for (const Feature* feature : leadingFeatures(example)) {
    if (feature->key == key) return feature;
    keys.emplace_back(feature->key);
  }
  if (example.findList(key) != nullptr) return fail("{} has no steps", quoteName(key));
  if (const auto near = nearestName(key, keys)) {
    return fail("there is no feature {}; did you mean {}?", quoteName(key), quoteName(*near));
  }
  return fail("there is no feature {}; `show` lists those there are", quoteName(key));
}

/// Failing a picture, the largest feature, so that it is drawn if it can be and the refusal is about it if not.
Result<const Feature*> likeliestFeature(const Example& example, const Readings& readings) {
  if (const Feature* picture = readings.mainPicture(example)) return picture;
  const std::vector<const Feature*> features = leadingFeatures(example);
  if (features.empty()) return fail("it has no features");
  return *std::ranges::max_element(features, {}, [&](const Feature* feature) {
    return std::pair(readings.read(example, *feature).geometry().has_value(), feature->lists.size());
  });
}

struct PictureSource {
  const Feature* feature;
  std::size_t value = 0;
  std::size_t frame = 0;
};

/// `index` counts steps, or else values, or else frames.
Result<PictureSource> pictureSource(const Example& example, const Feature& feature, std::size_t index) {
  if (example.find(feature.key) != &feature) {
    const auto steps = example.findList(feature.key)->steps;
    if (index < steps.size()) return PictureSource{&steps[index]};
    return fail("there is no step {}: {} has {}", index, quoteName(feature.key), counted(steps.size(), "step"));
  }
  if (feature.type != FeatureType::Binary || feature.count <= 1) return PictureSource{&feature, 0, index};
  if (index < feature.count) return PictureSource{&feature, index};
  return fail("there is no value {}: {} has {}", index, quoteName(feature.key), counted(feature.count, "value"));
}

Result<Reading> drawableReading(const Example& example, const PictureSource& source, const Readings& readings) {
  const Feature& feature = *source.feature;
  if (feature.emptiness() != Emptiness::NotEmpty) {
    return fail("{} is empty ({})", quoteName(feature.key), emptinessName(feature.emptiness()));
  }
  const Reading reading = readings.readClosely(example, feature, source.value);
  if (reading.geometry()) return reading;
  if (isEncodedArray(reading.kind)) {
    // A picture that was flattened before it was serialized.
    for (const Candidate& candidate : readings.candidates(example, feature, source.value)) {
      if (candidate.likely && candidate.reading.geometry()) return candidate.reading;
    }
  }
  if (!reading.problem.empty()) return fail("{}: {}", quoteName(feature.key), reading.problem);
  return fail(
      "{} is read as {}, which is no picture; --feature names another, and --as gives a shape such as "
      "uint8[28,28]",
      quoteName(feature.key), reading.summary());
}

void reportImage(const ImageOptions& options, std::string_view key, const Reading& reading, const Bitmap& bitmap) {
  if (options.inputs.json) {
    JsonWriter json;
    json.beginObject().field("feature", key);
    json.field("kind", reading.wrapping == Wrapping::Base64 ? "base64" : kindName(reading.kind));
    writeShape(json.field("dtype", dtypeName(*reading.dtype)).key("shape"), reading.shape);
    json.field("certainty", certaintyName(reading.certainty)).field("evidence", reading.evidence);
    json.key("range").list(std::array{bitmap.range.low, bitmap.range.high});
    printJson(json.endObject());
    return;
  }
  print(fmt::format("Wrote {}: {}, {} ({}{})\n", printable(options.output), quoteName(key), reading.summary(),
                    reading.certainty == Certainty::Guessed ? "guessed: " : "", reading.evidence));
  if (reading.dtype != DType::UInt8) {
    print(fmt::format("Black is {:g} and white is {:g}\n", bitmap.range.low, bitmap.range.high));
  }
}

Status drawRecord(const ImageOptions& options, const Dataset& dataset, const Example& example,
                  const std::optional<View>& view) {
  if (example.kind() == PayloadKind::Other) return fail("it is not an Example, so it has no features");
  Readings readings = inferReadings(dataset);
  const auto feature = options.feature ? namedFeature(example, *options.feature) : likeliestFeature(example, readings);
  if (!feature) return fail(feature);
  const std::string_view key = (*feature)->key;
  const auto source = pictureSource(example, **feature, options.index);
  if (!source) return fail(source);
  const auto reading = drawableReading(example, *source, readings.with(key, view));
  if (!reading) return fail(reading);
  const auto decoded = decode(*source->feature, source->value, *reading);
  const auto bitmap = decoded.and_then([&](const Decoded& values) { return render(values, {.frame = source->frame}); });
  if (!bitmap) return fail("{}: {}", quoteName(key), bitmap.error().message);
  const Status written =
      encodePng(*bitmap).and_then([&](const std::string& png) { return writeFile(options.output, png); });
  if (!written) return written;

  const std::string complaint = decoded->complaint.empty() ? "" : "the decoder complains: " + decoded->complaint;
  for (const std::string& note : {reading->problem, complaint, orientationNote(decoded->orientation)}) {
    if (!note.empty()) printWarning(fmt::format("{}: {}", quoteName(key), note));
  }
  if (const std::size_t channels = decoded->geometry()->channels; channels > 4) {
    printWarning(fmt::format("{} has {} channels; the first three are drawn", quoteName(key), channels));
  }
  reportImage(options, key, *reading, *bitmap);
  return {};
}

Result<Exit> runImage(const ImageOptions& options) {
  std::optional<View> view;
  if (options.view) {
    const auto parsed = View::parse(*options.view);
    if (!parsed) return fail(parsed);
    view = *parsed;
  }
  const auto dataset = options.inputs.open(options.record);
  if (!dataset) return fail(dataset);
  const Status safe =
      refuseInput(**dataset, options.output).and_then([&] { return refuseToReplaceWithPng(options.output); });
  if (!safe) return fail(safe);
  RecordReader reader(**dataset);
  const auto record = reader.read(options.record);
  if (!record) return fail(record);
  if (record->damage != nullptr) {
    printWarning(fmt::format("record {} {}, so its picture may be wrong", record->number, damageText(*record->damage)));
  }
  const Status drawn = drawRecord(options, **dataset, Example(record->payload), view);
  if (!drawn) return fail("record {}: {}", options.record, drawn.error().message);
  return Exit::Fine;
}

}  // namespace

void addImage(Command& program) {
  Command command = program.subcommand("image", "Save a record's picture as a PNG");
  const auto options = std::make_shared<ImageOptions>();
  options->inputs.addTo(command);
  command.option("--record", "N", options->record, "The record's number, from 0", Need::Required);
  command.option("--feature", "KEY", options->feature, "The feature to draw, if not the record's main picture");
  command.option("--index", "I", options->index, "Which value, step or frame, from 0");
  command.option("--as", "VIEW", options->view, "How to read it, such as float32[28,28] or uint8[height,width,3]:bgr");
  command.option("-o,--output", "FILE.png", options->output, "Where to write", Need::Required);
  command.onRun([options] { return runImage(*options); });
}

}  // namespace rs
