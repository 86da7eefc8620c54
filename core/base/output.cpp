#include "core/base/output.h"

#include <algorithm>
#include <fstream>
#include <random>
#include <utility>

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rs {
namespace {

Path folderOf(const Path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

Path temporaryBeside(const Path& path) {
  return folderOf(path) / fmt::format(".recordscope-{}-{}.partial", getpid(), std::random_device()());
}

tl::unexpected<Error> writeFailure(const Path& path) {
  return fail("cannot write {}: {}", path.string(), lastSystemError());
}

/// A writer locks its temporary, so one that can be locked was left by a writer that is dead.
void removeAbandonedBeside(const Path& path) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folderOf(path), error), end; !error && entry != end;
       entry.increment(error)) {
    const Path& found = entry->path();
    if (fnmatch(".recordscope-[0-9]*-[0-9]*.partial", found.filename().c_str(), 0) != 0) continue;
    const int descriptor = open(found.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) continue;
    // One that is still empty may be about to be locked.
    if (std::error_code ignored; flock(descriptor, LOCK_SH | LOCK_NB) == 0 && !is_empty(found, ignored))
      remove_all(found, ignored);
    close(descriptor);
  }
}

/// Makes a new name last. The content is safe by now, so a file system that cannot do this is no failure.
void syncFolderOf(const Path& path) {
  const int descriptor = open(folderOf(path).c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

Status refuseOverwrite(std::span<const Path> inputs, const Path& output) {
  std::error_code error;
  const Path real = canonical(output, error);
  if (error) return {};
  for (Path above = real; above.has_relative_path(); above = above.parent_path()) {
    if (std::ranges::any_of(inputs, [&](const Path& input) { return equivalent(input, above, error); }))
      return fail("{} is one of the files that are being read, and is never written over; choose another name",
                  output.string());
  }
  return {};
}

Status refuseProtected(const Path& output) {
  struct stat status{};
  if (lstat(output.c_str(), &status) != 0) return {};
  if (S_ISLNK(status.st_mode))
    return fail("{} is a link, and is never written over; name the file that it leads to, or a new one",
                output.string());
  if (!S_ISREG(status.st_mode)) return fail("cannot write {}: it is not a regular file", output.string());
  // `access` lets root write anything.
  if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(output.c_str(), W_OK) != 0)
    return fail("{} is read-only, and is never written over; choose another name", output.string());
  return {};
}

Status writeFile(const Path& path, Bytes content, Durability durability) {
  const auto file = OutputFile::create(path, durability);
  if (!file) return fail(file);
  return (*file)->write(content).and_then([&] { return (*file)->commit(); });
}

Result<std::unique_ptr<OutputFile>> OutputFile::create(const Path& path, Durability durability) {
  if (const Status allowed = refuseProtected(path); !allowed) return fail(allowed);
  if (durability == Durability::Synced) removeAbandonedBeside(path);
  Path temporary;
  int descriptor = open(folderOf(path).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    temporary = temporaryBeside(path);
    descriptor = open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  }
  if (descriptor < 0) return writeFailure(path);
  flock(descriptor, LOCK_EX | LOCK_NB);
  // What was private stays so.
  if (struct stat before{}; stat(path.c_str(), &before) == 0) fchmod(descriptor, before.st_mode & ACCESSPERMS);
  std::FILE* const file = fdopen(descriptor, "wb");
  if (file == nullptr) throw std::bad_alloc();
  return std::make_unique<OutputFile>(path, std::move(temporary), file, durability);
}

OutputFile::OutputFile(Path path, Path temporary, std::FILE* file, Durability durability)
    : path_(std::move(path)), temporary_(std::move(temporary)), file_(file), durability_(durability) {}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) std::remove(temporary_.c_str());
  std::fclose(file_);
}

Status OutputFile::write(Bytes bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) return writeFailure(path_);
  // The disk can then work while we do, and leave little for `commit` to wait for.
  if (constexpr std::size_t kWorthACall = 1 << 20; bytes.size() >= kWorthACall && durability_ == Durability::Synced)
    sync_file_range(fileno(file_), 0, 0, SYNC_FILE_RANGE_WRITE);
  return {};
}

Status OutputFile::commit() {
  const bool synced = durability_ == Durability::Synced;
  if (std::fflush(file_) != 0 || (synced && fsync(fileno(file_)) != 0)) return writeFailure(path_);
  if (temporary_.empty()) {
    // A link cannot replace a file, so a rename follows.
    Path named = temporaryBeside(path_);
    const std::string self = fmt::format("/proc/self/fd/{}", fileno(file_));
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) != 0) return writeFailure(path_);
    temporary_ = std::move(named);
  }
  if (Status allowed = refuseProtected(path_); !allowed) return allowed;
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) return writeFailure(path_);
  temporary_.clear();
  if (synced) syncFolderOf(path_);
  return {};
}

Result<std::unique_ptr<OutputFolder>> OutputFolder::create(const Path& path) {
  std::error_code error;
  const Path whole = weakly_canonical(absolute(path, error) / "", error).lexically_normal();
  Path named = whole.has_filename() ? whole : whole.parent_path();
  if (std::filesystem::exists(symlink_status(named, error)) && !(is_directory(named, error) && is_empty(named, error)))
    return fail("{} exists and is not an empty folder; name a new one", path.string());
  removeAbandonedBeside(named);
  Path temporary = temporaryBeside(named);
  if (mkdir(temporary.c_str(), 0777) != 0) return writeFailure(path);
  const int descriptor = open(temporary.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY);
  auto folder = std::make_unique<OutputFolder>(std::move(named), std::move(temporary), descriptor);
  if (descriptor < 0) return writeFailure(path);
  flock(descriptor, LOCK_EX | LOCK_NB);
  return folder;
}

OutputFolder::OutputFolder(Path path, Path temporary, int descriptor)
    : path_(std::move(path)), temporary_(std::move(temporary)), descriptor_(descriptor) {}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  remove_all(temporary_, ignored);
  if (descriptor_ >= 0) close(descriptor_);
}

Status OutputFolder::add(const Path& name, Bytes content) const {
  std::ofstream file(temporary_ / name, std::ios::binary);
  file.write(content.data(), std::ssize(content));
  file.close();
  if (!file) return writeFailure(path_ / name);
  return {};
}

Status OutputFolder::commit() {
  // One call for what may be a million files.
  if (syncfs(descriptor_) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0) return writeFailure(path_);
  syncFolderOf(path_);
  return {};
}

}  // namespace rs
