#include "core/example/column_decoder.h"

#include "core/example/fingerprint.h"

namespace rs {

ColumnKey& ColumnDecoder::addKey(Bytes key, bool marked) {
  const std::uint64_t weight = weightOf(key, false);
  return *byNumber_.emplace_back(&keys_.emplace_back(ColumnKey{numbers_.add(key), 0, weight, marked ? weight : 0}));
}

bool ColumnDecoder::decode(Bytes payload, std::uint32_t tag, Sums& sums) {
  loose_.clear();
  if (!enterOnlyField(payload, 1)) return false;
  const std::uint64_t epoch = ++epoch_;
  const char* const end = payload.end();
  // A local copy stays in registers.
  Sums inColumns;
  for (const char* at = payload.data(); at != end;) {
    const LayoutCache::Layout* const layout = layouts_.find(at, end);
    std::array<std::uint64_t, 2> words;
    if (layout != nullptr && layout->key->epoch != epoch && layout->readValue(at + small_entry::sizeAt(at), words))
        [[likely]] {
      const std::uint64_t hash = ShortBytes{words[0], words[1], layout->runSize}.hash();
      Column& column = *layout->column;
      inColumns.add(*layout->key, fingerprintOfRun(column.type(), hash));
      layout->key->epoch = epoch;
      at += small_entry::sizeAt(at);
      // Not after the cell is added, which may have to be undone.
      if (column.full()) [[unlikely]]
        drain_(layout->key->number);
      column.append() = {words, hash, layout->runSize, tag};
    } else if (const char* const after = takeLoose(at, end)) {
      at = after;
    } else {
      undo({payload.data(), at});
      return false;
    }
  }
  sums = inColumns;
  return true;
}

/// Gives the entry's end, or null if it is malformed, or its key is unknown or repeated.
[[gnu::noinline]] const char* ColumnDecoder::takeLoose(const char* at, const char* end) {
  auto& [key, feature] = loose_.emplace_back();
  const char* const after = takeEntry(at, end, feature);
  key = after != nullptr ? findKey(feature.key) : nullptr;
  return key != nullptr && std::exchange(key->epoch, epoch_) != epoch_ ? after : nullptr;
}

/// Takes the cells of these entries out of their columns.
void ColumnDecoder::undo(Bytes entries) {
  loose_.pop_back();
  auto loose = loose_.begin();
  for (const char* at = entries.data(); at != entries.end(); at += small_entry::sizeAt(at)) {
    for (; loose != loose_.end() && loose->feature.span.data() == at; ++loose) at = loose->feature.span.end();
    if (at == entries.end()) break;
    layouts_.find(at, entries.end())->column->dropLast();
  }
}

}  // namespace rs
