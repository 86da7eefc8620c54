#include "core/profile/class_counts.h"

#include <utility>

namespace rs {
namespace {

void keepBits(SizeCounts& sizes, int bits) {
  sizes.bits = bits;
  for (const auto& [size, tally] : std::exchange(sizes.classes, {})) sizes.classes[sizes.classOf(size)] += tally;
}

}  // namespace

bool isRare(std::uint64_t count, std::uint64_t whole) {
  return count * 40 <= whole || (count == 1 && whole >= 20);
}

void SizeCounts::add(std::uint64_t size, std::uint64_t count, std::size_t fileGroup) {
  ClassCounts::add(size, count, fileGroup);
  least = std::min(least, size);
  most = std::max(most, size);
  sum += size * count;
}

void SizeCounts::merge(const SizeCounts& other, std::size_t capacity) {
  if (other.bits < bits) keepBits(*this, other.bits);
  for (const auto& [size, tally] : other.classes) classes[classOf(size)] += tally;
  least = std::min(least, other.least);
  most = std::max(most, other.most);
  sum += other.sum;
  shrinkTo(capacity);
}

void SizeCounts::shrinkTo(std::size_t capacity) {
  while (classes.size() > capacity && bits > 1)
    keepBits(*this, std::min<int>(bits, static_cast<int>(std::bit_width(most))) - 1);
}

}  // namespace rs
