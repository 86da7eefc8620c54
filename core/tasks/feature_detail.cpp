#include "core/tasks/feature_detail.h"

#include "core/example/doubles.h"
#include "core/media/infer/episode.h"
#include "core/media/infer/tokens.h"

namespace rs {
namespace {

void addVector(FeatureDetail& detail, const Feature& vector) {
  std::size_t place = 0;
  const auto add = [&](auto value, Bytes) {
    if (place == FeatureDetail::kMaxDimensions) return void(detail.isCut = true);
    if (place == detail.dimensions.size()) detail.dimensions.emplace_back();
    detail.dimensions[place++].add(value);
  };
  vector.forEachInt(add);
  vector.forEachFloat(add);
  for (const double value : doublesIn(vector)) add(value, {});
}

void addDetailOf(FeatureDetail& detail, const Example& example, const std::string& key) {
  const Feature* feature = example.find(key);
  if (feature != nullptr && holdsTokens(*feature)) {
    const std::uint64_t length = tokensIn(example, *feature).size();
    ++detail.lengths[length];
    detail.full += length == feature->count ? 1 : 0;
    return;
  }
  const std::vector<Track> tracks = tracksOf(example);
  if (const auto track = std::ranges::find(tracks, key, &Track::key); track != tracks.end()) {
    for (const Feature& step : track->steps) addVector(detail, step);
  } else if (feature != nullptr && !key.starts_with("steps/")) {
    addVector(detail, *feature);
  }
}

}  // namespace

Result<FeatureDetail> runFeatureDetail(const DataRequest& request, const std::string& key, const TaskContext& context) {
  const auto data = selectRecords(request, {.needsReadings = false}, context);
  if (!data) return fail(data);
  FeatureDetail all;
  const auto work = [&](Piece& piece) -> Delivery {
    FeatureDetail own;
    Example example;
    piece.forEach([&](const Record& record) {
      if (record.damage == nullptr && example.parse(record.payload) != PayloadKind::Other)
        addDetailOf(own, example, key);
    });
    return [&all, own = std::move(own)] {
      all.dimensions.resize(std::max(all.dimensions.size(), own.dimensions.size()));
      for (std::size_t place = 0; place < own.dimensions.size(); ++place)
        all.dimensions[place].merge(own.dimensions[place]);
      for (const auto& [length, count] : own.lengths) all.lengths[length] += count;
      all.full += own.full;
      all.isCut |= own.isCut;
    };
  };
  if (const Status read = scan(*data->dataset, data->records, work, context.scanning("Measuring")); !read)
    return fail(read);
  if (context.stop.stop_requested()) return fail("stopped before every record was measured");
  return all;
}

}  // namespace rs
