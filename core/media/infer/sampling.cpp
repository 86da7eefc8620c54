#include "core/media/infer/sampling.h"

#include <algorithm>

#include "core/base/files.h"
#include "core/dataset/dataset.h"
#include "core/dataset/places.h"
#include "core/dataset/record_reader.h"
#include "core/dataset/samples.h"
#include "core/messages/structure.h"
#include "core/records/framing.h"

namespace rs {
namespace {

/// TF-Agents writes one record that describes a file's tensors. Looking for it in a bucket is not worth a request.
FeatureHints agentHintsOf(const ListedFile& file) {
  const std::string spec =
      file.fileSystem->isRemote() ? "" : readFile(file.path.native() + ".spec", 16 << 20).value_or("");
  FeatureHints hints;
  if (!startsWithHeader(spec)) return hints;
  for (const auto& [key, dtype, shape] : componentsOf(Bytes(spec).substr(kHeaderSize, payloadLength(spec.data()))))
    hints[key] = {.dtype = dtype, .shape = shape};
  return hints;
}

FeatureHints hintsBeside(const Dataset& dataset, const std::stop_token& stop) {
  constexpr std::uint64_t kMaxDescriptionSize = 16 << 20;
  if (dataset.recordCount() == 0) return {};
  const ListedFile& first = dataset.shard(dataset.shardOf(0)).file;
  const Path path = first.path.parent_path() / "features.json";
  if (!first.hasNeighbours()) return {};
  if (FeatureHints hints = agentHintsOf(first); !hints.empty()) return hints;
  MissedSamples& missed = *dataset.fileList().missedSamples;
  const auto noting = [&](auto answer) {
    // A web server may refuse any name but the one that it was asked for.
    if (!answer && !stop.stop_requested() && !path.native().starts_with("http")) missed.note(fail(answer));
    return answer;
  };
  if (!noting(first.fileSystem->stat(path, stop)) || !isFile(*first.fileSystem, path, stop)) return {};
  // Other tools write files of this name too, so one that is not from TFDS is not an error.
  return noting(readTextAt(*first.fileSystem, path, kMaxDescriptionSize, stop))
      .and_then(parseFeatureHints)
      .value_or(FeatureHints());
}

}  // namespace

Readings inferReadings(const Dataset& dataset, std::span<const std::string> only, const std::stop_token& stop) {
  constexpr std::size_t kSampledRecords = 32;
  constexpr std::size_t kMaxSampledRecords = 2048;
  constexpr std::size_t kBytesOfRecord = 64 << 10;
  constexpr std::size_t kMaxSampledBytes = 32 << 20;
  RecordSampler sampler(dataset);
  std::vector<Example> samples;
  for (std::size_t count = kSampledRecords; count <= kMaxSampledRecords && (samples.empty() || tellTooLittle(samples));
       count *= 4) {
    sampler.extendTo(count, std::min(count * kBytesOfRecord, kMaxSampledBytes));
    if (stop.stop_requested()) return {};
    const std::vector<Bytes> payloads = sampler.payloads();
    samples = std::vector<Example>(payloads.begin(), payloads.end());
  }
  return Readings::infer(samples, hintsBeside(dataset, stop.stop_possible() ? stop : dataset.fileList().closed), only);
}

SampledKeys sampleKeys(const Dataset& dataset, const Readings& readings, std::size_t records) {
  SampledKeys keys;
  for (const std::string& payload : firstPayloads(dataset, records, 4 << 20)) {
    const Example example(payload);
    const auto note = [&](const Feature& feature) {
      const bool known = std::ranges::find(keys.pictures, feature.key) != keys.pictures.end();
      if (!known && readings.read(example, feature).display == Display::Picture)
        keys.pictures.emplace_back(feature.key);
    };
    for (const Feature& feature : example.features()) {
      keys.all.emplace(feature.key);
      note(feature);
    }
    for (const FeatureList& list : example.featureLists()) {
      keys.all.emplace(list.key);
      if (!list.steps.empty()) note(list.steps.front());
    }
  }
  std::ranges::sort(keys.pictures);
  return keys;
}

}  // namespace rs
