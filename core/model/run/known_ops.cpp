#include "core/model/run/known_ops.h"

#include <algorithm>

#include <absl/strings/str_split.h>

#include "core/model/run/worker.h"

namespace rs {

const std::vector<std::string>& standardOps() {
  static const std::vector<std::string> ops = absl::StrSplit(
#include "core/model/run/standard_ops.inc"
      , ' ', absl::SkipEmpty());
  return ops;
}

MissingOps missingOps(std::span<const std::string> used, std::span<const Path> libraries, const std::stop_token& stop) {
  const auto registered = Worker().registeredOps(libraries, stop);
  MissingOps missing;
  if (!registered) missing.whyUnknown = registered.error().message;
  const std::vector<std::string>& known = registered ? *registered : standardOps();
  std::ranges::copy_if(used, std::back_inserter(missing.ops),
                       [&](const std::string& op) { return !std::ranges::binary_search(known, op); });
  return missing;
}

}  // namespace rs
