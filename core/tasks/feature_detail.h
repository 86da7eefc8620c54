// Figures of one feature that take a pass of their own: of each dimension of a vector, or of the lengths of a text.
#pragma once

#include "core/profile/moments.h"
#include "core/tasks/selection.h"

namespace rs {

struct FeatureDetail {
  static constexpr std::size_t kMaxDimensions = 4096;

  /// Over the steps of episodes, or else over records. Empty for tokens.
  std::vector<Moments> dimensions;
  bool isCut = false;

  /// How many records have each number of tokens, less their padding; and how many of them have no padding.
  std::map<std::uint64_t, std::uint64_t> lengths;
  std::uint64_t full = 0;
};

Result<FeatureDetail> runFeatureDetail(const DataRequest& request, const std::string& key, const TaskContext& context);

}  // namespace rs
