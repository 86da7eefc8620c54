#include "core/model/metrics/model_results.h"

#include <gmock/gmock.h>

namespace rs::test {
namespace {

using testing::ElementsAre;

TEST(ModelResults, KeepScoresBeyondTheOutputCapacityAndLeaveSnapshotsAlone) {
  const auto classOf = [](std::uint64_t record, char predicted, char label) {
    return Prediction{.record = record, .outputs = {{"class", {.data = {predicted}}}}, .label = Array{.data = {label}}};
  };
  ModelResults results({"label"}, 0);
  results.add({classOf(5, 1, 1)});
  const ModelResults snapshot = results;
  results.add({classOf(2, 1, 0)});
  EXPECT_EQ(snapshot.find(2), nullptr);
  EXPECT_FALSE(results.keepsAllOutputs());
  EXPECT_EQ(results.find(2)->prediction, nullptr);
  EXPECT_EQ(results.valueOf("wrong", 2), ColumnValue(std::int64_t{1}));
  EXPECT_THAT(RecordSet({1, 7}).without(results.records()).first(10), ElementsAre(1, 3, 4, 6));
}

}  // namespace
}  // namespace rs::test
