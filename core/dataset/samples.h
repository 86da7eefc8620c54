// Records from all over a dataset, for guesses that its first records could mislead. Usable on any thread.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/dataset/dataset.h"

namespace rs {

/// Copies of sound records, by their numbers. The same dataset always gives the same ones.
class RecordSampler {
 public:
  /// The dataset must outlive the sampler.
  explicit RecordSampler(const Dataset& dataset) : dataset_(dataset) {}

  /// Adds records until there are `count` in all, or they fill `bytes`. However few, they are spread evenly.
  void extendTo(std::size_t count, std::size_t bytes);
  /// In record order.
  [[nodiscard]] std::vector<Bytes> payloads() const;

 private:
  const Dataset& dataset_;
  std::map<std::uint64_t, std::string> payloads_;
  std::uint64_t tried_ = 0;
  std::size_t bytes_ = 0;
};

/// At most `count` of them, in record order, and no more once they fill `bytes`.
std::vector<std::string> sampledPayloads(const Dataset& dataset, std::size_t count, std::size_t bytes = 32 << 20);

}  // namespace rs
