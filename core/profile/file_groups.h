// Which files something was met in. Plain values; one thread at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <absl/container/inlined_vector.h>

#include "core/dataset/accumulator.h"

namespace rs {

/// With more files than this, neighbours are counted together.
inline constexpr std::size_t kMaxFileGroups = 256;

inline std::size_t filesPerGroup(std::size_t fileCount) {
  return std::max<std::size_t>(1, (fileCount + kMaxFileGroups - 1) / kMaxFileGroups);
}

inline std::size_t fileGroupOf(const PieceInfo& piece) {
  return piece.keepsFilesApart ? piece.file : piece.file / filesPerGroup(piece.fileCount);
}

/// A set of the numbers of groups.
class FileGroups {
 public:
  void set(std::size_t group) {
    if (group >= size()) words_.resize(group / 64 + 1);
    words_[group / 64] |= std::uint64_t{1} << group % 64;
  }
  bool operator[](std::size_t group) const { return group < size() && (words_[group / 64] >> group % 64 & 1) != 0; }
  /// No member is as large.
  [[nodiscard]] std::size_t size() const { return words_.size() * 64; }
  [[nodiscard]] std::size_t count() const {
    std::size_t members = 0;
    for (const std::uint64_t word : words_) members += std::popcount(word);
    return members;
  }
  FileGroups& operator|=(const FileGroups& other) {
    if (words_.size() < other.words_.size()) words_.resize(other.words_.size());
    for (std::size_t at = 0; at < other.words_.size(); ++at) words_[at] |= other.words_[at];
    return *this;
  }

 private:
  absl::InlinedVector<std::uint64_t, kMaxFileGroups / 64> words_;
};

}  // namespace rs
