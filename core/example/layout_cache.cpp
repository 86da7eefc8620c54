#include "core/example/layout_cache.h"

#include "core/media/infer/siblings.h"

namespace rs {

bool LayoutCache::canAdd(const Feature& feature) const {
  constexpr std::size_t kMaxLayouts = 16'000;
  if (!Column::isShortSingle(feature) || layouts_.size() == kMaxLayouts) return false;
  const char* const entry = feature.span.data();
  const bool usual = feature.key.data() == entry + small_entry::kBeforeKey &&
                     feature.run.data() == entry + small_entry::kOverhead + feature.key.size() &&
                     feature.run.end() == feature.span.end() &&
                     std::ssize(feature.span) == small_entry::sizeAt(entry) &&
                     std::ssize(feature.key) == small_entry::keySizeAt(entry);
  return usual && find(entry, feature.span.end()) == nullptr;
}

void LayoutCache::add(const Feature& feature, ColumnKey& key, Column& column) {
  Layout& layout = layouts_.emplace_back(
      Layout{headAt(feature.span.data()), &key, &column, static_cast<std::uint32_t>(feature.run.size())});
  for (std::size_t lane = sizeof(Lanes) - feature.run.size(); lane < sizeof(Lanes); ++lane) {
    std::pair<std::uint8_t, std::uint8_t> allowed{0, 0xFF};
    if (feature.type == FeatureType::Binary) allowed = {' ', '~'};
    if (feature.type == FeatureType::Int64)
      allowed = lane + 1 < sizeof(Lanes) ? std::pair(0x80, 0xFF) : std::pair(0, 0x7F);
    layout.mask[lane] = 0xFF;
    layout.least[lane] = allowed.first;
    layout.range[lane] = allowed.second - allowed.first;
  }
  // The table is kept sparse: a collision costs a mispredicted branch in every record.
  if (layouts_.size() * (layouts_.size() < 1024 ? 32 : 8) <= slots_.size()) return place(layout);
  slots_.assign(slots_.size() * 2, nullptr);
  --unusedBits_;
  for (const Layout& each : layouts_) place(each);
}

void LayoutCache::place(const Layout& layout) {
  std::size_t slot = slotOf(layout.head);
  while (slots_[slot] != nullptr) slot = (slot + 1) & (slots_.size() - 1);
  slots_[slot] = &layout;
}

}  // namespace rs
