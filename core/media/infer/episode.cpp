#include "core/media/infer/episode.h"

#include <algorithm>

#include "core/media/codecs/probe.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

bool isClip(const Feature& feature) {
  return feature.type == FeatureType::Binary && feature.count > 1 && isEncodedPicture(sniff(feature.stringAt(0))) &&
         hasAnyWord(wordsOf(feature.key), {"frame", "frames", "video", "clip"});
}

bool runsOverSteps(const Feature& feature) {
  return feature.count > 0 && (feature.key.starts_with("steps/") || isClip(feature));
}

Track splitIntoSteps(const Feature& feature, std::size_t steps) {
  Track track{feature.key};
  const bool isNumbers = feature.type != FeatureType::Binary;
  if (isNumbers ? feature.count % steps != 0 || feature.run.data() == nullptr : feature.count > steps) return track;
  Feature step = feature;
  step.count = isNumbers ? feature.count / steps : 1;
  std::size_t seen = 0;
  const auto add = [&](Bytes stored) {
    if (seen++ % step.count == 0) track.steps.emplace_back(step).run = stored;
    track.steps.back().run = {track.steps.back().run.data(), stored.data() + stored.size()};
  };
  feature.forEachString(add);
  feature.forEachInt([&](std::int64_t, Bytes stored) { add(stored); });
  feature.forEachFloat([&](float, Bytes stored) { add(stored); });
  return track;
}

}  // namespace

std::size_t stepCountOf(const Example& example) {
  std::size_t steps = 0;
  for (const FeatureList& list : example.featureLists()) steps = std::max(steps, list.steps.size());
  if (steps > 0) return steps;
  for (const Feature& feature : example.features()) {
    if (feature.key == "steps/is_first") return feature.count;
    if (runsOverSteps(feature) && (steps == 0 || feature.count < steps)) steps = feature.count;
  }
  return steps;
}

std::vector<Track> tracksOf(const Example& example) {
  std::vector<Track> tracks;
  for (const FeatureList& list : example.featureLists())
    tracks.push_back({list.key, {list.steps.begin(), list.steps.end()}});
  const std::size_t steps = stepCountOf(example);
  for (const Feature& feature : example.features()) {
    if (steps > 0 && runsOverSteps(feature)) tracks.push_back(splitIntoSteps(feature, steps));
  }
  std::erase_if(tracks, [](const Track& track) { return track.steps.empty(); });
  std::ranges::sort(tracks, {}, &Track::key);
  return tracks;
}

}  // namespace rs
