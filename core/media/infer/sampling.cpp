#include "core/media/infer/sampling.h"

#include "core/base/files.h"
#include "core/dataset/samples.h"

namespace rs {
namespace {

FeatureHints hintsBeside(const Dataset& dataset) {
  constexpr std::uint64_t kMaxDescriptionSize = 16 << 20;
  if (dataset.recordCount() == 0) return {};
  const Path path = dataset.shard(dataset.shardOf(0)).file.path.parent_path() / "features.json";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  // Other tools write files of this name too, so one that is not from TFDS is not an error.
  return readFile(path, kMaxDescriptionSize).and_then(parseFeatureHints).value_or(FeatureHints());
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
  return Readings::infer(samples, hintsBeside(dataset), only);
}

}  // namespace rs
