// Whether two samples of a dataset have taught the same.
#include "core/media/infer/feature_traits.h"
#include "core/media/infer/readings.h"

namespace rs {
namespace {

/// Text, and lists of plain numbers: each value is read the same with nothing known of its key.
bool readsWithoutSample(const FeatureTraits& traits) {
  return (traits.kind == Kind::Text || traits.kind == Kind::List) && !traits.picture && !traits.described &&
         traits.compression == Wrapping::None;
}

/// All that decides a value's kind, dtype and shape. Evidence and rivals only comment on them.
auto decisionsIn(const FeatureTraits& traits) {
  const SiblingKeys& keys = traits.siblings;
  const bool sized = !readsWithoutSample(traits);
  return std::tuple(
      std::tie(keys.height, keys.width, keys.channels, keys.frames, keys.shape, keys.format, keys.dtype, keys.own),
      std::tie(traits.compression, traits.stated, traits.kind, traits.wrapping, traits.described, traits.pixelSize,
               traits.planar, traits.pictureLike),
      traits.hint.has_value(), traits.element ? std::optional(traits.element->dtype) : std::nullopt,
      traits.picture ? std::optional(std::pair(traits.picture->shape, traits.picture->axes)) : std::nullopt,
      sized ? traits.size : 0, sized && traits.steadySize);
}

}  // namespace

bool Readings::agreesWith(const Readings& other) const {
  const auto agreeOn = [](const TraitsByKey& some, const TraitsByKey& others) {
    return std::ranges::all_of(some, [&](const auto& each) {
      const auto same = others.find(each.first);
      return same == others.end() ? readsWithoutSample(each.second)
                                  : decisionsIn(each.second) == decisionsIn(same->second);
    });
  };
  if (views() != other.views()) return false;
  return traitsByKey_ == other.traitsByKey_ ||
         (agreeOn(*traitsByKey_, *other.traitsByKey_) && agreeOn(*other.traitsByKey_, *traitsByKey_));
}

}  // namespace rs
