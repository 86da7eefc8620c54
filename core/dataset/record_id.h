// A record by its file and its number in that file, which hold before the files ahead of it are counted.
// A plain value, usable on any thread.
#pragma once

#include <compare>
#include <cstdint>

namespace rs {

/// Ids sort as the records' numbers do, and those of neighbours in a file differ by one, so a `RecordSet` of their
/// `bits` is compact.
struct RecordId {
  static constexpr int kNumberBits = 40;

  std::uint64_t bits = 0;

  static RecordId of(std::size_t file, std::uint64_t number) { return {std::uint64_t{file} << kNumberBits | number}; }
  [[nodiscard]] std::size_t file() const { return bits >> kNumberBits; }
  [[nodiscard]] std::uint64_t numberInFile() const { return bits & ((std::uint64_t{1} << kNumberBits) - 1); }
  auto operator<=>(const RecordId&) const = default;
};

}  // namespace rs
