#include "core/dataset/places.h"

#include "core/base/text.h"
#include "core/storage/address.h"
#include "core/storage/remote/remote_file_system.h"

namespace rs {

FileSystemPtr fileSystemOf(const Path& path) {
  return isAddress(path.native()) ? makeRemoteFileSystem() : localFileSystem();
}

std::string wholeName(const std::string& name) {
  if (name == "-" || isAddress(name)) return publicName(name);
  std::error_code ignored;
  const Path path = std::filesystem::absolute(name, ignored);
  return (path.has_filename() ? path : path.parent_path()).lexically_normal();
}

bool isFile(const FileSystem& fileSystem, const Path& path, const std::stop_token& stop) {
  std::error_code ignored;
  // A local pipe of that name would wait for its writer.
  if (!fileSystem.isRemote()) return is_regular_file(path, ignored);
  const auto status = fileSystem.stat(path, stop);
  return status && !status->isFolder;
}

Result<std::string> readTextAt(const Path& path, std::uint64_t limit, const std::stop_token& stop) {
  return readTextAt(*fileSystemOf(path), publicName(path.native()), limit, stop);
}

Result<std::string> readTextAt(const FileSystem& fileSystem, const Path& path, std::uint64_t limit,
                               const std::stop_token& stop) {
  if (!fileSystem.isRemote()) return readTextFile(path, limit);
  const auto status = fileSystem.stat(path, stop);
  if (!status) return fail(status);
  if (status->isFolder) return fail("{} is a folder, not a file", path.string());
  const std::uint64_t size = status->version.size;
  if (size > limit) return fail("{} is {}; the limit is {}", path.string(), roughSize(size), roughSize(limit));
  std::string content(size, '\0');
  return fileSystem.open(path)
      .and_then([&](const FilePtr& file) { return file->read(0, content, stop); })
      .and_then([&] { return asText(std::move(content), path); });
}

Result<std::string> readBytesAt(const FileSystem& fileSystem, const Path& path, std::uint64_t limit,
                                const std::stop_token& stop) {
  if (!fileSystem.isRemote()) return readFile(path, limit);
  return fileSystem.open(path).and_then([&](const FilePtr& file) -> Result<std::string> {
    if (file->size() > limit) return fail("{} is larger than {}", path.string(), roughSize(limit));
    std::string content(file->size(), '\0');
    return file->read(0, content, stop).map([&] { return std::move(content); });
  });
}

}  // namespace rs
