// What a model made of one record. A plain value, usable on any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/array.h"

namespace rs {

struct NamedArray {
  std::string name;
  Array value;
};

struct Prediction {
  std::uint64_t record = 0;
  /// In the signature's order, without the batch dimension. Empty if there is an error.
  std::vector<NamedArray> outputs;
  /// Why the record has no outputs. May quote the record's bytes, so escape it where it is shown.
  std::optional<std::string> error;
  /// The values of the feature that the request named as the label, if the record has it.
  std::optional<Array> label;
};

}  // namespace rs
