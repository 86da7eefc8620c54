// All that one store has said about its keys, so that nothing is asked twice. Usable on any thread.
#pragma once

#include <set>

#include "core/storage/remote/remote_object.h"

namespace rs {

class Catalog {
 public:
  struct Entry {
    std::string name;
    bool isFolder = false;
  };

  explicit Catalog(std::shared_ptr<Store> store) : store_(std::move(store)) {}

  [[nodiscard]] const Store& store() const { return *store_; }
  /// The object, or null for a folder. A key that ends with a slash can only be a folder.
  Answer<ObjectPtr> find(const std::string& key, const std::stop_token& stop);
  /// Asks nothing.
  [[nodiscard]] ObjectPtr knownObject(const std::string& key) const;
  /// The entries whose keys start with `prefix` and have no slash after it.
  Answer<std::vector<Entry>> entries(const std::string& prefix, const std::stop_token& stop);

 private:
  // These need the mutex.
  [[nodiscard]] bool isListed(std::string_view prefix) const;
  [[nodiscard]] std::optional<Answer<ObjectPtr>> recall(const std::string& key) const;
  void noteFoldersAbove(std::string_view key);
  void noteObject(ObjectInfo info);

  /// Lists to the end, or only until something is found.
  Answer<void> list(const std::string& prefix, bool wholly, const std::stop_token& stop);
  Answer<void> describe(const std::string& key, const std::stop_token& stop);
  Answer<void> search(const std::string& key, const std::stop_token& stop);
  Answer<void> searchUnlisted(const std::string& key, const std::stop_token& stop);

  std::shared_ptr<Store> store_;
  mutable std::mutex mutex_;
  std::map<std::string, ObjectPtr> objects_;
  /// Each ends with a slash, but for the root, which is empty.
  std::set<std::string, std::less<>> folders_;
  std::map<std::string, StoreFailure> missing_;
  /// For a prefix whose listing was begun, the page that comes next. Empty once it is complete.
  std::map<std::string, std::string, std::less<>> nextPages_;
  /// Whether an object could be read where listing was denied.
  bool readsOnly_ = false;
};

}  // namespace rs
