// Which of a model's ops TensorFlow lacks, found without loading the model. May start the worker; usable on any thread.
#pragma once

#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace rs {

struct MissingOps {
  std::vector<std::string> ops;
  /// Why TensorFlow could not be asked. If so, `ops` are those that are not among the `standardOps`.
  std::optional<std::string> whyUnknown;
};

/// Loads `libraries` of custom ops first.
MissingOps missingOps(std::span<const std::string> used, std::span<const Path> libraries,
                      const std::stop_token& stop = {});

/// Those that TensorFlow 2.19's C library registers, sorted.
const std::vector<std::string>& standardOps();

}  // namespace rs
