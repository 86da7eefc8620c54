// Decodes only the chosen keys of one record after another, and skips the rest. Belongs to one thread.
#pragma once

#include <array>

#include "core/base/key_table.h"
#include "core/example/example.h"

namespace rs {

class KeyDecoder {
 public:
  struct Entry {
    /// The feature, or the steps of a list.
    std::span<const Feature> features;
    bool isList = false;
  };

  /// Gives the key's number, which is new if the key is. Only before the first record.
  std::uint32_t choose(Bytes key);

  /// The payload must stay until the next is given.
  void moveTo(Bytes payload);

  /// Null if the record lacks the key. A fault in its other features goes unseen until `whole` is called.
  [[nodiscard]] const Entry* find(std::uint32_t number) const {
    return slots_[number].epoch == epoch_ ? &slots_[number].entry : nullptr;
  }
  const Example& whole();

  /// Whether any record so far had the key, and had it with this type.
  [[nodiscard]] bool met(std::uint32_t number) const { return slots_[number].types != 0; }
  [[nodiscard]] bool met(std::uint32_t number, FeatureType type) const {
    return (slots_[number].types >> static_cast<unsigned>(type) & 1U) != 0;
  }

 private:
  struct Slot {
    /// Stale unless `epoch` is the current one.
    Entry entry;
    std::uint64_t epoch = 0;
    /// A bit for each `FeatureType`.
    unsigned types = 0;
    Feature skimmed;
  };

  /// A place among a record's entries, and in the list of those whose key may be wanted.
  struct Walk {
    const char* at = nullptr;
    const char** nextLikely = nullptr;
  };

  [[nodiscard]] Walk passSmallEntries(Walk walk, const char* stop, const char* end) const;
  bool skim(Bytes entries);
  void fill(Slot& slot, Entry entry) const;

  KeyTable keys_;
  std::vector<Slot> slots_;
  bool canSkim_ = true;
  /// 1 for the hint of each chosen key, to pass over the rest quickly.
  std::array<std::uint8_t, 2048> hinted_{};
  Bytes payload_;
  Example example_;
  bool parsed_ = false;
  /// Rises with each record.
  std::uint64_t epoch_ = 0;
};

}  // namespace rs
