// Numbers distinct keys from 0, with a look-up cheap enough for every feature of every record.
// One thread adds; any may then find.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/hash.h"

namespace rs {

class KeyTable {
 public:
  static constexpr std::uint32_t kNoKey = UINT32_MAX;

  [[gnu::always_inline]] [[nodiscard]] std::uint32_t find(Bytes key) const {
    const ShortBytes fingerprint = fingerprintOf(key);
    for (std::size_t at = fingerprint.hash() & mask_;; at = (at + 1) & mask_) {
      const Slot& slot = slots_[at];
      if (slot.fingerprint == fingerprint && (key.size() <= ShortBytes::kMaxLength || keys_[slot.number] == key))
        return slot.number;
      if (slot.number == kNoKey) return kNoKey;
    }
  }
  /// The key's number, which is new if the key is.
  std::uint32_t add(Bytes key);

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }

 private:
  struct Slot {
    ShortBytes fingerprint{.size = SIZE_MAX};
    std::uint32_t number = kNoKey;
  };

  [[gnu::always_inline]] static ShortBytes fingerprintOf(Bytes key) {
    return key.size() <= ShortBytes::kMaxLength ? ShortBytes::of(key) : ShortBytes{hashOfLong(key), 0, key.size()};
  }
  void place(std::uint32_t number);

  std::vector<Slot> slots_{16};
  std::size_t mask_ = 15;
  std::vector<std::string> keys_;
};

}  // namespace rs
