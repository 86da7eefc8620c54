// Each parser that we wrote, as a function of any bytes, with sound inputs to start from.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/bytes.h"

namespace rs::test {

struct FuzzTarget {
  /// Gives whether the input was taken for what the parser reads.
  std::function<bool(Bytes)> run;
  std::vector<std::string> seeds;
};

const std::map<std::string, FuzzTarget>& fuzzTargets();

}  // namespace rs::test
