// A quick, seeded round of each fuzz target. `tests/fuzz/run` does the long ones.
#include <random>

#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"

namespace rs::test {
namespace {

TEST(FuzzTargets, SeedsAreReadAndTheirMutationsDoNoHarm) {
  std::mt19937 random(1);
  for (const auto& [name, target] : fuzzTargets()) {
    int refused = 0;
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(target.run(seed)) << name << ": " << seed.substr(0, 200);
      for (int round = 0; round < 40; ++round) {
        std::string input = seed;
        input[random() % input.size()] = static_cast<char>(random());
        if (round % 2 == 0) input.resize(random() % (1 + input.size() / (1 + round % 8)));
        refused += target.run(input) ? 0 : 1;
      }
    }
    EXPECT_GT(refused, 0) << name;
  }
}

}  // namespace
}  // namespace rs::test
