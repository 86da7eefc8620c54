#include <cstdlib>

#include <gtest/gtest.h>

#include "tests/support/scratch.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Keeps tests away from the user's own cache and settings.
  const rs::test::Scratch home;
  setenv("XDG_CACHE_HOME", (home / "cache").c_str(), 1);
  setenv("XDG_CONFIG_HOME", (home / "config").c_str(), 1);
  rs::test::keepProjectsIn(home / "data");
  return RUN_ALL_TESTS();
}
