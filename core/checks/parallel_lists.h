// Which lists of a record run in parallel, as sample records show. Stateless.
#pragma once

#include "core/example/example.h"

namespace rs {

struct ParallelList {
  std::string key;
  /// Its values for each item of the group, such as four for a box.
  std::uint64_t stride = 1;
  /// Whether it may be empty or absent beside the others.
  bool optional = false;
  /// In the rule's table of keys.
  std::uint32_t number = 0;
};

struct ParallelGroup {
  std::vector<ParallelList> lists;
  /// Known by their keys to belong together, however seldom they agree.
  bool byConvention = false;
};

std::vector<ParallelGroup> parallelGroupsIn(std::span<const Example> samples);

/// All that have an item for each object of the list at `key`, which is among them. Beyond the groups, those that share
/// its `object/` prefix need only keep step with it.
std::vector<ParallelList> objectListsBeside(Bytes key, std::span<const Example> samples);

}  // namespace rs
