#include "core/storage/remote/catalog.h"

namespace rs {
namespace {

/// What Hadoop writes to stand for a folder.
constexpr std::string_view kFolderMark = "_$folder$";

bool isFolderKey(std::string_view key) {
  return key.empty() || key.ends_with('/');
}

tl::unexpected<StoreFailure> notListed(const std::string& address) {
  return storeFailure(StoreFailure::Kind::Missing, address,
                      "there is no such object or folder (404 Not Found); check the address");
}

template <class T>
bool failedAs(const Answer<T>& answer, StoreFailure::Kind kind) {
  return !answer && answer.error().kind == kind;
}

}  // namespace

bool Catalog::isListed(std::string_view prefix) const {
  for (std::size_t size = prefix.rfind('/') + 1; size <= prefix.size(); ++size)
    if (const auto found = nextPages_.find(prefix.substr(0, size)); found != nextPages_.end() && found->second.empty())
      return true;
  // Nothing lies in a folder that is known not to exist.
  const std::string_view folder = prefix.substr(0, prefix.rfind('/') + 1);
  return !folder.empty() && !folders_.contains(folder) && isListed(folder.substr(0, folder.size() - 1));
}

std::optional<Answer<ObjectPtr>> Catalog::recall(const std::string& key) const {
  const bool isFolder = store_->canList() && folders_.contains(isFolderKey(key) ? key : key + "/");
  // Some tools mark a folder with an empty object of its name.
  if (const auto found = objects_.find(key); found != objects_.end() && !(isFolder && found->second->info.size == 0))
    return found->second;
  if (isFolder) return ObjectPtr();
  if (const auto found = missing_.find(key); found != missing_.end()) return tl::unexpected(found->second);
  if (!isListed(key)) return std::nullopt;
  return notListed(store_->addressOf(key));
}

void Catalog::noteFoldersAbove(std::string_view key) {
  for (std::size_t slash = key.find('/'); slash != std::string_view::npos; slash = key.find('/', slash + 1))
    folders_.emplace(key.substr(0, slash + 1));
}

void Catalog::noteObject(ObjectInfo info) {
  const std::string key = info.key;
  if (store_->canList()) {
    const bool isMark = key.ends_with(kFolderMark);
    noteFoldersAbove(isMark ? key.substr(0, key.size() - kFolderMark.size()) + "/" : key);
    if (isMark || isFolderKey(key)) return;
  }
  // The version that was seen first stays.
  if (!objects_.contains(key)) objects_[key] = std::make_shared<const RemoteObject>(store_, std::move(info));
}

Answer<void> Catalog::list(const std::string& prefix, bool wholly, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  std::set<std::string> pagesAsked;
  while (!isListed(prefix)) {
    const auto begun = nextPages_.find(prefix);
    const std::string page = begun != nextPages_.end() ? begun->second : "";
    if (!pagesAsked.insert(page).second)
      return storeFailure(StoreFailure::Kind::Other, store_->addressOf(prefix),
                          "the server's listing never ends; check the endpoint");
    lock.unlock();
    auto listing = store_->list(prefix, page, stop);
    if (!listing) return tl::unexpected(listing.error());
    lock.lock();
    folders_.emplace();
    const bool isEmpty = listing->objects.empty() && listing->folders.empty();
    for (ObjectInfo& object : listing->objects) noteObject(std::move(object));
    for (const std::string& folder : listing->folders) noteFoldersAbove(folder);
    // Another thread may be further on.
    const auto [place, isNew] = nextPages_.try_emplace(prefix, listing->next);
    if (!isNew && place->second == page) place->second = listing->next;
    // A page may be empty and yet not the last.
    if (!wholly && !isEmpty) break;
  }
  return {};
}

Answer<void> Catalog::describe(const std::string& key, const std::stop_token& stop) {
  return store_->describe(key, stop).map([this](ObjectInfo info) {
    const std::scoped_lock lock(mutex_);
    noteObject(std::move(info));
  });
}

/// One listing tells an object from a folder and from nothing, where describing it would take two requests.
Answer<void> Catalog::search(const std::string& key, const std::stop_token& stop) {
  if (!store_->canList()) return describe(key, stop);
  std::unique_lock lock(mutex_);
  const bool readsOnly = readsOnly_;
  lock.unlock();
  if (readsOnly && !isFolderKey(key)) return searchUnlisted(key, stop);

  const auto listed = list(key, false, stop);
  if (isFolderKey(key)) return listed;
  if (failedAs(listed, StoreFailure::Kind::Denied)) return searchUnlisted(key, stop);
  if (!listed) return listed;
  lock.lock();
  if (recall(key)) return {};
  lock.unlock();
  // The object would have come first, but names such as "key-1" come before "key/".
  return list(key + "/", false, stop);
}

Answer<void> Catalog::searchUnlisted(const std::string& key, const std::stop_token& stop) {
  auto described = describe(key, stop);
  if (failedAs(described, StoreFailure::Kind::Other)) return described;
  if (!described) {
    // A policy may allow listing inside a folder only.
    const auto listed = list(key + "/", false, stop);
    if (listed || failedAs(listed, StoreFailure::Kind::Other)) return listed;
  }
  const std::scoped_lock lock(mutex_);
  readsOnly_ = readsOnly_ || described;
  // To those who may not list, S3 denies what does not exist. Files that are only looked for must not fail the job.
  if (readsOnly_ && failedAs(described, StoreFailure::Kind::Denied))
    return tl::unexpected(StoreFailure{StoreFailure::Kind::Missing, {described.error().error.message}});
  return described;
}

Answer<ObjectPtr> Catalog::find(const std::string& key, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (auto known = recall(key)) return *std::move(known);
  lock.unlock();
  const auto searched = search(key, stop);
  if (!searched && !failedAs(searched, StoreFailure::Kind::Missing)) return tl::unexpected(searched.error());
  lock.lock();
  if (auto known = recall(key)) return *std::move(known);
  const StoreFailure missing = searched ? notListed(store_->addressOf(key)).value() : searched.error();
  missing_.emplace(key, missing);
  return tl::unexpected(missing);
}

ObjectPtr Catalog::knownObject(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(key);
  return found != objects_.end() ? found->second : nullptr;
}

Answer<std::vector<Catalog::Entry>> Catalog::entries(const std::string& prefix, const std::stop_token& stop) {
  if (const auto listed = list(prefix, true, stop); !listed) return tl::unexpected(listed.error());
  const std::size_t nameStart = prefix.rfind('/') + 1;
  std::vector<Entry> found;
  const auto add = [&](std::string name, bool isFolder) {
    // As paths, these would name another folder.
    if (!name.empty() && name != "." && name != ".." && name.find('/') == std::string::npos)
      found.push_back({std::move(name), isFolder});
  };
  const std::scoped_lock lock(mutex_);
  for (auto at = objects_.lower_bound(prefix); at != objects_.end() && at->first.starts_with(prefix); ++at)
    if (!folders_.contains(at->first + "/")) add(at->first.substr(nameStart), false);
  for (auto at = folders_.upper_bound(prefix); at != folders_.end() && at->starts_with(prefix); ++at)
    add(at->substr(nameStart, at->size() - nameStart - 1), true);
  return found;
}

}  // namespace rs
