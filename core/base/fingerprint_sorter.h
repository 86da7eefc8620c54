// Sorts any number of fingerprints in bounded memory, spilling sorted runs to an unnamed file in the cache folder.
// One thread at a time.
#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include <absl/functional/function_ref.h>

#include "core/base/record_set.h"

namespace rs {

struct Fingerprint {
  std::uint64_t hash = 0;
  /// What has that hash, such as a record's number.
  std::uint64_t owner = 0;

  auto operator<=>(const Fingerprint&) const = default;
};

class FingerprintSorter {
 public:
  /// 32 MB, and as much again while they are sorted.
  static constexpr std::size_t kCapacity = 2 << 20;

  explicit FingerprintSorter(std::size_t capacity = kCapacity) : capacity_(capacity) {}
  FingerprintSorter(const FingerprintSorter&) = delete;
  FingerprintSorter& operator=(const FingerprintSorter&) = delete;
  ~FingerprintSorter();

  /// If spilling fails, `forEach` says so.
  void add(const Fingerprint& fingerprint) {
    if (held_.size() == capacity_) [[unlikely]]
      spillIfAble();
    held_.push_back(fingerprint);
    sorted_ = false;
  }
  /// Adds those of `other`, each as `convert` gives it.
  void merge(FingerprintSorter& other, absl::FunctionRef<Fingerprint(Fingerprint)> convert = std::identity());
  /// Visits all that were added, in ascending order. May be called again. After a stop, it ends early.
  Status forEach(absl::FunctionRef<void(const Fingerprint&)> visit, const std::stop_token& stop = {});

 private:
  void sortHeld();
  Status spill();
  void spillIfAble();

  std::size_t capacity_;
  std::vector<Fingerprint> held_;
  bool sorted_ = true;
  int file_ = -1;
  /// In fingerprints, not bytes.
  std::vector<Range> runs_;
  Status status_;
};

}  // namespace rs
