#include "core/storage/remote/remote_object.h"

#include <random>

#include <xxhash.h>

namespace rs {

tl::unexpected<Error> stoppedReading(const RemoteObject& object) {
  return tl::unexpected(storeFailure(StoreFailure::Kind::Other, object.address(), "it was stopped").value().error);
}

FileVersion versionOfIdentity(const std::string& identity) {
  const XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
  return {.device = hash.high64, .inode = hash.low64};
}

RemoteObject::RemoteObject(std::shared_ptr<Store> itsStore, ObjectInfo itsInfo)
    : store(std::move(itsStore)), info(std::move(itsInfo)), version(versionOfIdentity(store->identityOf(info.key))) {
  std::string tag = info.tag;
  if (tag.empty()) {
    std::random_device random;
    tag = fmt::format("{} {} {}", random(), random(), random());
  }
  version.size = info.size;
  version.modifiedNs = static_cast<std::int64_t>(XXH3_64bits(tag.data(), tag.size()) >> 1);
  if (!info.tag.empty())
    cacheName = cacheNameFor(fmt::format("{:x} {:x} {} {}", version.device, version.inode, info.size, tag));
}

}  // namespace rs
