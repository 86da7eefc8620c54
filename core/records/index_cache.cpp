#include "core/records/index_cache.h"

#include <algorithm>
#include <chrono>

#include <xxhash.h>

#include "core/base/output.h"

namespace rs {
namespace {

// Raise this when the layout of an entry, or what the indexer finds in a file, changes.
constexpr std::uint64_t kCacheVersion = 6;

struct EntryHead {
  std::uint64_t cacheVersion = kCacheVersion;
  std::uint64_t decoderVersion = decoderStateVersion();
  FileVersion version;

  bool operator==(const EntryHead&) const = default;
};

/// An entry is a hash of the rest, then these values as they lie in memory: it never leaves the machine.
class EntryWriter {
 public:
  template <class T>
  void value(const T& plain) {
    appendRaw(bytes_, plain);
  }
  template <class List>
  void list(const List& items) {
    value(items.size());
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
  }
  Bytes finish() {
    const std::uint64_t hash = XXH3_64bits(bytes_.data() + sizeof hash, bytes_.size() - sizeof hash);
    std::memcpy(bytes_.data(), &hash, sizeof hash);
    return bytes_;
  }

 private:
  std::string bytes_ = std::string(sizeof(std::uint64_t), '\0');
};

class EntryReader {
 public:
  explicit EntryReader(Bytes entry) : rest_(entry) {
    std::uint64_t hash = 0;
    value(hash);
    sound_ = sound_ && hash == XXH3_64bits(rest_.data(), rest_.size());
  }

  template <class T>
  void value(T& plain) {
    take(&plain, sizeof plain);
  }
  template <class List>
  void list(List& items) {
    std::size_t count = 0;
    value(count);
    sound_ = sound_ && count <= rest_.size() / sizeof items[0];
    items.resize(sound_ ? count : 0);
    take(items.data(), items.size() * sizeof items[0]);
  }
  [[nodiscard]] bool sound() const { return sound_; }

 private:
  void take(void* into, std::size_t size) {
    sound_ = sound_ && size <= rest_.size();
    if (!sound_ || size == 0) return;
    std::memcpy(into, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  Bytes rest_;
  bool sound_ = true;
};

/// All but the head and the checkpoints, in either direction.
template <class Archive, class Index>
void transferPlainParts(Archive& archive, Index& index) {
  archive.value(index.edgeHash);
  archive.value(index.compression);
  archive.list(index.foreign.name);
  archive.value(index.foreign.kind);
  archive.list(index.layout.marks);
  archive.list(index.layout.damage);
  archive.value(index.layout.end);
  archive.value(index.layout.unsettled);
  archive.list(index.stream.faults);
}

}  // namespace

IndexCache::IndexCache(Path folder, std::uint64_t capacity) : folder_(std::move(folder)), capacity_(capacity) {}

bool IndexCache::admits(const FileVersion& version) {
  using namespace std::chrono_literals;
  constexpr std::uint64_t kMinSize = 1 << 20;
  const std::chrono::nanoseconds changed(version.changedNs);
  // File times move in steps: of a clock tick, or of up to two seconds where they have no fraction.
  const std::chrono::milliseconds step = changed % 1s == 0s ? 2000ms : 20ms;
  return version.size >= kMinSize && std::chrono::system_clock::now().time_since_epoch() > changed + step;
}

Path IndexCache::entryPath(const FileVersion& version) const {
  return folder_ / fmt::format("{:x}-{:x}.index", version.device, version.inode);
}

std::optional<FileIndex> IndexCache::load(const FileVersion& version, std::uint64_t checkpointSpacing) const {
  const Path path = entryPath(version);
  const auto entry = readFile(path, kDefaultCapacity);
  if (!entry) return std::nullopt;
  EntryReader reader(*entry);
  EntryHead head;
  reader.value(head);
  if (!reader.sound() || head != EntryHead{.version = version}) return std::nullopt;

  FileIndex index{.version = version, .bytesDone = version.size, .complete = true};
  transferPlainParts(reader, index);
  std::size_t count = 0;
  reader.value(count);
  for (std::uint64_t due = checkpointSpacing; count > 0 && reader.sound(); --count) {
    Checkpoint checkpoint;
    std::string state;
    reader.value(checkpoint.offset);
    reader.value(checkpoint.compressedOffset);
    reader.list(state);
    if (checkpoint.compressedOffset < due) continue;
    due = checkpoint.compressedOffset + checkpointSpacing;
    checkpoint.state = std::make_shared<const std::string>(std::move(state));
    index.stream.checkpoints.push_back(std::move(checkpoint));
  }
  if (!reader.sound()) return std::nullopt;
  std::error_code ignored;
  std::filesystem::last_write_time(path, std::chrono::file_clock::now(), ignored);
  return index;
}

void IndexCache::store(const FileIndex& index) const {
  EntryWriter writer;
  writer.value(EntryHead{.version = index.version});
  transferPlainParts(writer, index);
  writer.value(index.stream.checkpoints.size());
  for (const Checkpoint& checkpoint : index.stream.checkpoints) {
    writer.value(checkpoint.offset);
    writer.value(checkpoint.compressedOffset);
    writer.list(*checkpoint.state);
  }
  // Checkpoints hold pieces of the user's data, so the folder is theirs alone.
  std::error_code error;
  if (std::filesystem::create_directories(folder_, error)) {
    std::filesystem::permissions(folder_, std::filesystem::perms::owner_all, error);
  }
  std::ignore = writeFile(entryPath(index.version), writer.finish(), Durability::Cache);
}

void IndexCache::forget(const FileVersion& version) const {
  std::error_code ignored;
  std::filesystem::remove(entryPath(version), ignored);
}

void IndexCache::trim() const {
  struct Entry {
    Path path;
    FileVersion version;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder_, error), end; !error && file != end; file.increment(error)) {
    if (const auto version = localFileSystem()->versionOf(file->path())) entries.push_back({file->path(), *version});
  }
  std::ranges::sort(entries, std::greater(), [](const Entry& entry) { return entry.version.modifiedNs; });
  const auto anHourAgo = std::chrono::system_clock::now().time_since_epoch() - std::chrono::hours(1);
  std::uint64_t total = 0;
  for (const auto& [path, version] : entries) {
    total += version.size;
    const bool abandoned = path.extension() != ".index" && std::chrono::nanoseconds(version.modifiedNs) < anHourAgo;
    if (total > capacity_ || abandoned) std::filesystem::remove(path, error);
  }
}

}  // namespace rs
