#include "core/profile/class_counts.h"

#include <utility>

namespace rs {

bool isRare(std::uint64_t count, std::uint64_t whole) {
  return count * 40 <= whole || (count == 1 && whole >= 20);
}

void SizeCounts::add(std::uint64_t size, std::uint64_t count) {
  ClassCounts::add(size, count);
  least = std::min(least, size);
  most = std::max(most, size);
  sum += size * count;
}

void SizeCounts::merge(const SizeCounts& piece, std::size_t fileGroup, std::size_t capacity) {
  for (const auto& [size, tally] : piece.classes) {
    Tally& into = classes[classOf(size)];
    into.count += tally.count;
    into.files.set(fileGroup);
  }
  least = std::min(least, piece.least);
  most = std::max(most, piece.most);
  sum += piece.sum;
  while (classes.size() > capacity && bits > 1) {
    bits = std::min<int>(bits, static_cast<int>(std::bit_width(most))) - 1;
    for (const auto& [size, tally] : std::exchange(classes, {})) classes[classOf(size)] += tally;
  }
}

}  // namespace rs
