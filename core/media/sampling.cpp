#include "core/media/sampling.h"

#include "core/base/files.h"
#include "core/dataset/record_reader.h"

namespace rs {
namespace {

FeatureHints hintsBeside(const Dataset& dataset) {
  constexpr std::uint64_t kLargestDescription = 16 << 20;
  if (dataset.recordCount() == 0) return {};
  const Path path = dataset.shard(dataset.shardOf(0)).file.path.parent_path() / "features.json";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  // Other tools write files of this name too, so one that is not TFDS's is no fault.
  return readFile(path, kLargestDescription).and_then(parseFeatureHints).value_or(FeatureHints());
}

}  // namespace

Readings inferReadings(const Dataset& dataset, std::span<const std::string> only, const std::stop_token& stop) {
  constexpr std::size_t kSampledRecords = 16;
  constexpr std::size_t kSampledBytes = 2 << 20;
  const std::vector<std::string> payloads = firstPayloads(dataset, kSampledRecords, kSampledBytes);
  if (stop.stop_requested()) return {};
  const std::vector<Example> samples(payloads.begin(), payloads.end());
  return Readings::infer(samples, hintsBeside(dataset), only);
}

}  // namespace rs
