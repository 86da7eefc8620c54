#include "core/base/key_table.h"

namespace rs {

std::uint32_t KeyTable::add(Bytes key) {
  if (const std::uint32_t known = find(key); known != kNoKey) return known;
  const auto number = static_cast<std::uint32_t>(keys_.size());
  keys_.emplace_back(key);
  // A small table is kept sparse: a collision costs a mispredicted branch in every record.
  if (keys_.size() * (keys_.size() < 256 ? 16 : 4) > slots_.size()) {
    slots_.assign(slots_.size() * 2, {});
    mask_ = slots_.size() - 1;
    for (std::uint32_t each = 0; each < number; ++each) place(each);
  }
  place(number);
  return number;
}

void KeyTable::place(std::uint32_t number) {
  const ShortBytes fingerprint = fingerprintOf(keys_[number]);
  std::size_t at = fingerprint.hash() & mask_;
  while (slots_[at].number != kNoKey) at = (at + 1) & mask_;
  slots_[at] = {fingerprint, number};
}

}  // namespace rs
