// One gzip stream out of pieces that are compressed side by side. Any thread compresses; one at a time joins.
#pragma once

#include <cstdint>
#include <string>

#include "core/base/bytes.h"

namespace rs {

/// Deflate blocks that need nothing before them and end on a byte.
struct GzipPiece {
  static GzipPiece of(Bytes content);

  std::string deflated;
  std::uint32_t checksum = 0;
  std::uint64_t size = 0;
};

/// The file is `header`, each piece's `deflated`, and `trailer`.
class GzipJoiner {
 public:
  static Bytes header();
  void add(const GzipPiece& piece);
  [[nodiscard]] std::string trailer() const;

 private:
  std::uint32_t checksum_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace rs
