// The features that state another's size and format, under their usual spellings and prefixes.
// Resolve the keys once for a dataset, then look them up in each record. Plain values, usable on any thread.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/example/example.h"
#include "core/media/limits.h"

namespace rs {

/// What one record says.
struct SiblingValues {
  std::optional<std::int64_t> height, width, channels, frames;
  std::array<std::int64_t, kMaxRank> sizes{};
  std::uint8_t rank = 0;

  std::optional<DType> dtype;

  /// Empty if the record has no shape feature.
  [[nodiscard]] std::span<const std::int64_t> shape() const { return {sizes.data(), rank}; }
};

/// A key is empty if there is no such sibling.
struct SiblingKeys {
  std::string height, width, channels, frames, shape, format, dtype;
  /// Whether the size keys share a prefix with the feature (`image/height` for `image/encoded`). Bare keys (`height`)
  /// are offered to every feature, and may be about another one.
  bool own = false;

  /// Whether a key is spelled like a sibling of anything. `resolve` needs only those.
  static bool couldBe(std::string_view key);
  /// Picks the siblings of `key` among a dataset's keys.
  static SiblingKeys resolve(std::string_view key, std::span<const std::string> keys);
  /// Does not allocate. In a SequenceExample, looks in the context.
  [[nodiscard]] SiblingValues lookUp(const Example& example) const;
  /// Equal for records whose sizes and dtype are stored alike. Much quicker than `lookUp`.
  [[nodiscard]] std::uint64_t fingerprint(const Example& example) const;
  [[nodiscard]] bool givesSize() const { return !shape.empty() || (!height.empty() && !width.empty()); }
};

}  // namespace rs
