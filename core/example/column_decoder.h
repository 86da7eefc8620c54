// Decodes records into columns: an entry whose layout was met before goes to its column with no parsing, and the others
// are parsed one by one. Belongs to one thread.
#pragma once

#include <deque>
#include <functional>

#include "core/base/key_table.h"
#include "core/example/example.h"
#include "core/example/layout_cache.h"

namespace rs {

class ColumnDecoder {
 public:
  /// A feature that no column took.
  struct Loose {
    ColumnKey* key = nullptr;
    Feature feature;
  };

  /// The terms of a record's fingerprint, summed over all keys and over the marked ones.
  struct Sums {
    std::uint64_t all = 0;
    std::uint64_t marked = 0;

    void add(const ColumnKey& key, std::uint64_t fingerprint) {
      all += key.weight * fingerprint;
      marked += key.markedWeight * fingerprint;
    }
  };

  /// `drain(number)` must empty the full column of the key with that number.
  explicit ColumnDecoder(std::function<void(std::uint32_t)> drain) : drain_(std::move(drain)) {}

  /// Keys are numbered from 0 as they are added.
  ColumnKey& addKey(Bytes key, bool marked);
  /// Null if it was not added.
  [[nodiscard]] ColumnKey* findKey(Bytes key) {
    const std::uint32_t number = numbers_.find(key);
    return number == KeyTable::kNoKey ? nullptr : byNumber_[number];
  }

  /// Puts each feature in its column, with `tag`, or among the `loose`. `sums` gets those in columns. False, with every
  /// column as it was, unless the record is a plain Example that has only known keys, each once: parse it whole then.
  /// The payload must lie in its frame: a short first entry is read back from its end, into the frame's header.
  bool decode(Bytes payload, std::uint32_t tag, Sums& sums);
  /// Of the last record.
  [[nodiscard]] std::span<const Loose> loose() const { return loose_; }

  /// Sends later entries that are laid out like this one to `columnOf()`, unless that is null.
  template <class ColumnOf>
  void learn(const Loose& entry, ColumnOf columnOf) {
    if (Column* const column = layouts_.canAdd(entry.feature) ? columnOf() : nullptr)
      layouts_.add(entry.feature, *entry.key, *column);
  }

 private:
  const char* takeLoose(const char* at, const char* end);
  void undo(Bytes entries);

  std::function<void(std::uint32_t)> drain_;
  KeyTable numbers_;
  std::deque<ColumnKey> keys_;
  std::vector<ColumnKey*> byNumber_;
  LayoutCache layouts_;
  /// Counts the records.
  std::uint64_t epoch_ = 0;
  std::vector<Loose> loose_;
};

}  // namespace rs
