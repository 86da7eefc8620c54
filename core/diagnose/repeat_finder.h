// Remembers the hashes of records, in bounded memory, to tell which repeat an earlier one. One thread at a time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/dataset/dataset.h"
#include "core/diagnose/flags.h"

namespace rs {

struct HashedRecord {
  std::uint64_t number = 0;
  std::uint64_t hash = 0;
};

class RepeatFinder {
 public:
  static constexpr std::size_t kMostRemembered = 12'000'000;

  /// `records` is how many will come, at most.
  explicit RepeatFinder(std::uint64_t records, std::size_t mostRemembered = kMostRemembered);

  /// Raises `kRepeatFlag` for each repeat, and `kUnrememberedFlag` for the first record that finds no room.
  void add(std::span<const HashedRecord> records, Flags& flags);

 private:
  std::vector<std::uint64_t> slots_;
  std::size_t room_;
  bool full_ = false;
};

/// The first of `records` that has the stored keys and values of `repeat`, in any order. Reads all before it.
std::optional<std::uint64_t> originalOf(const Dataset& dataset, const RecordSet& records, std::uint64_t repeat,
                                        const std::stop_token& stop);

}  // namespace rs
