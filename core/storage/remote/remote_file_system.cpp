#include "core/storage/remote/remote_file_system.h"

#include <absl/strings/ascii.h>

#include "core/storage/address.h"
#include "core/storage/remote/block_reader.h"
#include "core/storage/remote/catalog.h"
#include "core/storage/remote/crypto.h"
#include "core/storage/remote/key_glob.h"
#include "core/storage/remote/streamed_file.h"
#include "core/storage/remote/url.h"

namespace rs {
namespace {

template <class T>
Result<T> asResult(Answer<T> answer) {
  return std::move(answer).map_error([](const StoreFailure& failure) { return failure.error; });
}

/// It becomes part of a URL, and with S3 of a host name.
bool isBucketName(std::string_view name) {
  return !name.empty() && absl::ascii_isalnum(name[0]) && std::ranges::all_of(name, [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '.' || letter == '-' || letter == '_';
  });
}

Result<Credentials> findAwsSigner(const std::stop_token& stop) {
  return loadCrypto().and_then([&] { return findAwsCredentials(stop); });
}

class RemoteFileSystem final : public FileSystem {
 public:
  [[nodiscard]] bool isRemote() const override { return true; }

  [[nodiscard]] Result<std::vector<Path>> list(const Path& folder, const std::stop_token& stop) const override {
    const auto place = placeOf(folder);
    if (!place) return fail(place);
    const std::string prefix = place->folderKey();
    const auto entries = asResult(place->catalog->entries(prefix, stop));
    if (!entries) return fail(entries);
    // The listing has shown whether an empty folder exists.
    if (const auto found = asResult(place->catalog->find(prefix, stop)); !found) return fail(found);
    std::vector<Path> paths;
    for (const Catalog::Entry& entry : *entries) paths.push_back(folder / entry.name);
    return paths;
  }

  [[nodiscard]] Result<GlobMatches> glob(const std::string& pattern, const std::stop_token& stop) const override {
    const auto place = placeOf(pattern);
    if (!place) return fail(place);
    if (!place->catalog->store().canList()) return fail(asResult(place->catalog->entries(place->key, stop)));
    return asResult(globKeys(*place->catalog, place->key, stop));
  }

  [[nodiscard]] Result<FileStatus> stat(const Path& path, const std::stop_token& stop) const override {
    const auto place = placeOf(path);
    if (!place) return fail(place);
    return asResult(place->catalog->find(place->key, stop)).map([&](const ObjectPtr& object) {
      if (object) return FileStatus{false, object->version};
      return FileStatus{true, versionOfIdentity(place->catalog->store().identityOf(place->folderKey()))};
    });
  }

  [[nodiscard]] Result<FilePtr> open(const Path& path) const override {
    const auto place = placeOf(path);
    if (!place) return fail(place);
    const auto object = asResult(place->catalog->find(place->key, {}));
    if (!object) return fail(object);
    if (!*object) return fail("cannot read {}: it is a folder", path.string());
    if ((*object)->isReadInBlocks()) return reader_->open(*object);
    const std::scoped_lock lock(mutex_);
    FilePtr& stream = streams_[*object];
    if (!stream) stream = makeStreamedFile(*object);
    return stream;
  }

  [[nodiscard]] std::shared_ptr<void> readAhead(const std::vector<PlannedRead>& reads) const override {
    std::vector<ReadAhead::Announced> announced;
    for (const PlannedRead& read : reads) {
      const auto place = placeOf(read.path);
      const ObjectPtr object = place ? place->catalog->knownObject(place->key) : nullptr;
      if (!object || !object->isReadInBlocks()) continue;
      const Range bytes{read.bytes.begin, std::min(read.bytes.end, object->info.size)};
      if (bytes.begin < bytes.end) announced.push_back({object, blocksOf(bytes)});
    }
    return reader_->readAhead(announced);
  }

 private:
  struct Place {
    Catalog* catalog = nullptr;
    std::string key;

    [[nodiscard]] std::string folderKey() const { return key.empty() || key.ends_with('/') ? key : key + "/"; }
  };

  [[nodiscard]] Result<Place> placeOf(const Path& path) const {
    const std::string name = publicName(path.string());
    if (!isAddress(name)) return fail("cannot read {}: it is not an address", name);
    const bool isWeb = name.starts_with("http");
    const std::string root(isWeb ? originOf(name) : name.substr(0, name.find('/', 5)));
    const std::string bucket = root.substr(root.find("://") + 3);
    if (isWeb ? bucket.empty() : !isBucketName(bucket))
      return fail("cannot read {}: it does not start with the name of a {}", name, isWeb ? "server" : "bucket");

    const std::scoped_lock lock(mutex_);
    auto& catalog = catalogs_[root];
    if (!catalog) {
      catalog = std::make_unique<Catalog>(isWeb                    ? makeWebStore(root)
                                          : name.starts_with("gs") ? makeGoogleStore(bucket, google_)
                                                                   : makeS3Store(bucket, aws_));
    }
    return Place{catalog.get(), name.substr(std::min(root.size() + (isWeb ? 0 : 1), name.size()))};
  }

  std::shared_ptr<CredentialKeeper> google_ = std::make_shared<CredentialKeeper>(findGoogleCredentials);
  std::shared_ptr<CredentialKeeper> aws_ = std::make_shared<CredentialKeeper>(findAwsSigner);
  std::shared_ptr<BlockReader> reader_ = std::make_shared<BlockReader>();
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::unique_ptr<Catalog>> catalogs_;
  /// Kept, so that opening one again does not fetch it again.
  mutable std::map<ObjectPtr, FilePtr> streams_;
};

}  // namespace

FileSystemPtr makeRemoteFileSystem() {
  return std::make_shared<const RemoteFileSystem>();
}

std::uint64_t fetchedBytes() {
  return receivedBytes();
}

}  // namespace rs
