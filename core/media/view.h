// The user's choice of how to read a feature. A plain value, usable on any thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/array.h"
#include "core/base/result.h"
#include "core/media/layout.h"

namespace rs {

struct View {
  /// Written as a dtype, "text", "plain" (just bytes or a list, no picture) and "protobuf".
  enum class Mode : std::uint8_t { Numbers, Text, Plain, Protobuf };
  /// A number, `kUnknownSize` for whatever is left, or the key of an int feature of the record.
  using Size = std::variant<std::int64_t, std::string>;

  Mode mode = Mode::Numbers;
  DType dtype = DType::UInt8;
  /// Empty to have the shape inferred.
  std::vector<Size> sizes;
  PictureLayout layout;

  /// Reads "float32", "float32[-1,3]", "uint8[3,32,32]:chw", "uint8[height,width,3]:bgr" or "uint8[9,28,28]:frames".
  static Result<View> parse(std::string_view typed);
  /// What `parse` reads back as this view.
  [[nodiscard]] std::string text() const;

  bool operator==(const View&) const = default;
};

}  // namespace rs
