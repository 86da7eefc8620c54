// Names such as train-00003-of-00016, and the shards that they promise. Plain values, usable on any thread.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "core/base/files.h"
#include "core/base/record_set.h"

namespace rs {

/// A name of the form PREFIX + number + "-of-" + total + SUFFIX.
struct ShardName {
  static std::optional<ShardName> of(const Path& file);
  [[nodiscard]] Path withNumber(std::uint64_t other) const;

  std::string prefix;
  std::string rest;
  std::size_t width = 0;
  std::uint64_t number = 0;
  std::uint64_t total = 0;
};

/// Shards that their siblings' names promise, and that are not there.
struct MissingShards {
  /// The name of the first of them.
  Path first;
  RecordSet numbers;
  std::uint64_t total = 0;
};

struct ShardFamilies {
  struct Family {
    ShardName name;
    RecordSet present;
  };

  /// Without `founds`, a shard counts only for a family that is there already.
  void add(const Path& file, bool founds = true);
  [[nodiscard]] std::vector<MissingShards> missing() const;

  /// Keyed without the suffix, since some shards of a family may be compressed and others not.
  std::map<std::pair<std::string, std::uint64_t>, Family> families;
};

}  // namespace rs
