// One version of one remote file. Immutable.
#pragma once

#include "core/storage/file_system.h"
#include "core/storage/remote/disk_blocks.h"
#include "core/storage/remote/store.h"

namespace rs {

struct RemoteObject {
  RemoteObject(std::shared_ptr<Store> itsStore, ObjectInfo itsInfo);

  [[nodiscard]] std::string address() const { return store->addressOf(info.key); }
  [[nodiscard]] bool isReadInBlocks() const { return !info.isStream && !info.copy; }
  [[nodiscard]] Range bytesOf(std::uint64_t block) const {
    return {block * kBlockSize, std::min((block + 1) * kBlockSize, info.size)};
  }

  std::shared_ptr<Store> store;
  ObjectInfo info;
  FileVersion version;
  /// Its name in the cache on disk. Empty if another process could not tell whether that is out of date.
  std::string cacheName;
};

using ObjectPtr = std::shared_ptr<const RemoteObject>;

tl::unexpected<Error> stoppedReading(const RemoteObject& object);

/// A version that names what `identity` does, and has no content.
FileVersion versionOfIdentity(const std::string& identity);

}  // namespace rs
