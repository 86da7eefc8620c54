// Finds pictures that are the same but for their encoding or size. One thread at a time.
#pragma once

#include <array>
#include <deque>

#include "core/profile/scanned_record.h"

namespace rs {

class PictureSignatures {
 public:
  /// Each takes 336 bytes.
  static constexpr std::size_t kCapacity = 2'000'000;
  static constexpr std::size_t kSide = 16;

  struct Signature {
    std::uint64_t owner = 0;
    /// The signs of 128 fixed projections of `grey`. Similar pictures share nearly all.
    std::array<std::uint16_t, 8> bands{};
    std::array<std::uint8_t, kSide * kSide> grey{};
    /// The mean colour of each of 4×4 blocks.
    std::array<std::uint8_t, 48> colours{};
    /// Of the stored bytes.
    std::uint64_t hash = 0;
  };

  /// False, adding nothing, for what is no picture, is under 32 pixels a side, or has too little contrast to tell.
  bool add(const ClassifiedValue& value, std::uint64_t owner);
  void merge(PictureSignatures& other, absl::FunctionRef<std::uint64_t(std::uint64_t)> convertOwner);
  /// Those past the capacity.
  [[nodiscard]] std::uint64_t leftOut() const { return leftOut_; }

  /// Gives each picture with the earlier ones that it nearly equals, if it has any: up to `most`, in their order.
  void forEachMatch(std::size_t most, const std::stop_token& stop,
                    absl::FunctionRef<bool(const Signature& earlier, const Signature& later)> mayMatch,
                    absl::FunctionRef<void(std::span<const Signature* const>, const Signature&)> matched) const;

 private:
  std::deque<Signature> all_;
  std::uint64_t leftOut_ = 0;
};

}  // namespace rs
