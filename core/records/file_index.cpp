#include "core/records/file_index.h"

#include <algorithm>

namespace rs {

void RecordLayout::append(const RecordLayout& next) {
  const std::uint64_t first = end.record;
  const auto renumbered = [first](Mark mark) { return Mark{mark.record + first, mark.offset}; };
  for (const Mark& mark : next.marks) marks.push_back(renumbered(mark));
  for (Damage found : next.damage) {
    found.start = renumbered(found.start);
    addDamage(found);
  }
  if (!unsettled && next.unsettled) unsettled = renumbered(*next.unsettled);
  end = renumbered(next.end);
}

void RecordLayout::addDamage(const Damage& found) {
  Damage* last = damage.empty() ? nullptr : &damage.back();
  const bool continuesRun = last != nullptr && last->kind == Damage::Kind::BadPayload && found.kind == last->kind &&
                            last->start.offset + last->bytes == found.start.offset;
  if (continuesRun) {
    last->records += found.records;
    last->bytes += found.bytes;
  } else {
    damage.push_back(found);
  }
}

void RecordLayout::rewindToSettled() {
  if (!unsettled) return;
  end = *unsettled;
  unsettled.reset();
  std::erase_if(marks, [&](const Mark& mark) { return mark.offset >= end.offset; });
  std::erase_if(damage, [&](const Damage& found) { return found.start.offset >= end.offset; });
}

const Damage* RecordLayout::damageOf(std::uint64_t record) const {
  const auto pastEnd = [](const Damage& found) { return found.start.record + found.records; };
  const auto found = std::ranges::upper_bound(damage, record, {}, pastEnd);
  return found != damage.end() && found->start.record <= record ? &*found : nullptr;
}

}  // namespace rs
