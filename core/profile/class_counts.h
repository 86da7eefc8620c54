// Exact counts of the classes that values fall into, and of the files that they were met in.
// Plain values; one thread at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>

#include "core/profile/file_groups.h"

namespace rs {

/// About 2% or fewer, or one alone among twenty or more.
bool isRare(std::uint64_t count, std::uint64_t whole);

struct Tally {
  std::uint64_t count = 0;
  FileGroups files;

  Tally& operator+=(const Tally& other) {
    count += other.count;
    files |= other.files;
    return *this;
  }
};

template <class Class>
struct ClassCounts {
  std::map<Class, Tally> classes;
  /// Those of classes that were met after the capacity was reached.
  Tally others;

  void add(const Class& which, std::uint64_t count, std::size_t fileGroup) {
    Tally& tally = classes[which];
    tally.count += count;
    tally.files.set(fileGroup);
  }

  /// Past `capacity`, which classes are kept depends on the order of the merges.
  void merge(const ClassCounts& other, std::size_t capacity = SIZE_MAX) {
    others += other.others;
    for (const auto& [which, tally] : other.classes)
      (classes.size() < capacity || classes.contains(which) ? classes[which] : others) += tally;
  }

  template <class Wanted>
  [[nodiscard]] Tally where(Wanted wanted) const {
    Tally sum;
    for (const auto& [which, tally] : classes) {
      if (wanted(which)) sum += tally;
    }
    return sum;
  }

  [[nodiscard]] std::uint64_t total() const {
    return where([](const Class&) { return true; }).count + others.count;
  }

  /// The least of them if several tie; null if there are none.
  [[nodiscard]] const std::pair<const Class, Tally>* commonest() const {
    const auto most = std::ranges::max_element(classes, {}, [](const auto& each) { return each.second.count; });
    return most == classes.end() ? nullptr : &*most;
  }
};

/// Of lengths or byte sizes. When there are too many, neighbours share a class; counts stay exact.
struct SizeCounts : ClassCounts<std::uint64_t> {
  static constexpr int kExactBits = 64;

  /// A class is a size with only this many of its leading bits kept.
  int bits = kExactBits;
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
  std::uint64_t sum = 0;

  void add(std::uint64_t size, std::uint64_t count, std::size_t fileGroup);
  void merge(const SizeCounts& other, std::size_t capacity);
  /// Widens the classes until there are no more than that.
  void shrinkTo(std::size_t capacity);

  [[nodiscard]] bool exact() const { return bits == kExactBits; }
  [[nodiscard]] std::uint64_t classOf(std::uint64_t size) const { return size & ~(widthAt(size) - 1); }
  /// How many sizes share the class of this one.
  [[nodiscard]] std::uint64_t widthAt(std::uint64_t size) const {
    return std::uint64_t{1} << std::max(0, static_cast<int>(std::bit_width(size)) - bits);
  }
};

}  // namespace rs
