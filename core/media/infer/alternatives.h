// The other ways in which a value could be read, for "Decode as…". Stateless.
#pragma once

#include <string>
#include <vector>

#include "core/media/infer/feature_traits.h"

namespace rs {

struct Alternative {
  View view;
  std::string evidence;
  bool likely = false;
};

/// Likeliest first. Some may repeat `inferred` or each other.
std::vector<Alternative> alternativesTo(const Reading& inferred, const Subject& subject);

}  // namespace rs
