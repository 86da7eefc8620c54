#include "core/tasks/picture.h"

#include <absl/strings/match.h>

#include "core/base/output.h"
#include "core/base/text.h"
#include "core/dataset/record_reader.h"

namespace rs {
namespace {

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

Result<PictureOutcome> drawRecord(const PictureRequest& request, const Example& example, const Readings& readings) {
  if (example.kind() == PayloadKind::Other) return fail("it is not an Example, so it has no features");
  const auto feature = request.feature ? namedFeature(example, *request.feature) : likeliestFeature(example, readings);
  if (!feature) return fail(feature);
  const std::string_view key = (*feature)->key;
  const auto source = pictureSource(example, **feature, request.index);
  if (!source) return fail(source);
  const auto reading = drawableReading(example, *source, request.view ? readings.with(key, request.view) : readings);
  if (!reading) return fail(reading);
  const auto decoded = decode(*source->feature, source->value, *reading);
  const auto bitmap = decoded.and_then([&](const Decoded& values) { return render(values, {.frame = source->frame}); });
  if (!bitmap) return fail("{}: {}", quoteName(key), bitmap.error().message);
  const Status written =
      encodePng(*bitmap).and_then([&](const std::string& png) { return writeFile(request.output, png); });
  if (!written) return fail(written);

  PictureOutcome outcome{std::string(key), *reading, bitmap->range};
  const std::string complaint = decoded->complaint.empty() ? "" : "the decoder complains: " + decoded->complaint;
  for (const std::string& note : {reading->problem, complaint, orientationNote(decoded->orientation)}) {
    if (!note.empty()) outcome.warnings.push_back(fmt::format("{}: {}", quoteName(key), note));
  }
  if (const std::size_t channels = decoded->geometry()->channels; channels > 4)
    outcome.warnings.push_back(fmt::format("{} has {} channels; the first three are drawn", quoteName(key), channels));
  return outcome;
}

}  // namespace

Status refuseToReplaceWithPng(const std::string& path) {
  std::error_code ignored;
  if (absl::EndsWithIgnoreCase(path, ".png") || !std::filesystem::exists(path, ignored)) return {};
  return fail("{} exists and is not named .png, so it is not written over", path);
}

Result<PictureOutcome> runSavePicture(const PictureRequest& request, const TaskContext& context) {
  const auto data = selectRecords(request.data, {.scanFollows = false, .lastNeeded = request.record}, context);
  if (!data) return fail(data);
  RecordReader reader(*data->dataset, context.stop);
  const auto record = refuseInput(*data->dataset, request.output)
                          .and_then([&] { return refuseToReplaceWithPng(request.output); })
                          .and_then([&] { return reader.read(request.record); });
  if (!record) return fail(record);
  auto outcome = drawRecord(request, Example(record->payload), data->readings);
  if (!outcome) return fail("record {}: {}", request.record, outcome.error().message);
  if (record->damage != nullptr)
    outcome->warnings.push_back(
        fmt::format("record {} {}, so its picture may be wrong", record->number, damageText(*record->damage)));
  return outcome;
}

}  // namespace rs
