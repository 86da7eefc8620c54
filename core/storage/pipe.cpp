#include "core/storage/pipe.h"

#include <map>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/storage/unnamed_file.h"
#include "core/storage/waiting.h"

namespace rs {
namespace {

/// The local files, with a copy in the place of one pipe.
class PipeFileSystem final : public FileSystem {
 public:
  PipeFileSystem(Path name, std::shared_ptr<UnnamedFile> copy) : name_(std::move(name)), copy_(std::move(copy)) {}

  [[nodiscard]] Result<std::vector<Path>> list(const Path& folder, const std::stop_token& stop) const override {
    return localFileSystem()->list(folder, stop);
  }
  [[nodiscard]] Result<GlobMatches> glob(const std::string& pattern, const std::stop_token& stop) const override {
    if (pattern == name_.string()) return GlobMatches{{name_}};
    return localFileSystem()->glob(pattern, stop);
  }
  [[nodiscard]] Result<FileStatus> stat(const Path& path, const std::stop_token& stop) const override {
    return localFileSystem()->stat(placeOf(path), stop);
  }
  [[nodiscard]] Result<FilePtr> open(const Path& path) const override { return localFileSystem()->open(placeOf(path)); }

 private:
  [[nodiscard]] Path placeOf(const Path& path) const { return path == name_ ? copy_->path() : path; }

  Path name_;
  std::shared_ptr<UnnamedFile> copy_;
};

/// It outlives a stop, since the bytes that were read by then cannot be read again.
struct Drain {
  Turns turns;
  int descriptor = -1;
  std::shared_ptr<UnnamedFile> copy;
  std::uint64_t size = 0;
  std::optional<Result<FileSystemPtr>> outcome;
};

Drain& drainOf(const Path& name) {
  static std::mutex mutex;
  static std::map<Path, Drain> drains;
  const std::scoped_lock lock(mutex);
  return drains[name];
}

Status startDrain(Drain& drain, const Path& name) {
  if (name == "-" && isatty(STDIN_FILENO) != 0) return fail("standard input is a terminal; pipe records into it");
  auto copy = UnnamedFile::create();
  if (!copy) return fail(copy);
  // Without O_NONBLOCK, opening would wait for the writer, and no stop could end that.
  drain.descriptor =
      name == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (drain.descriptor < 0) return fail("cannot read {}: {}", name.string(), lastSystemError());
  drain.copy = *std::move(copy);
  return {};
}

/// Nothing after a stop.
std::optional<Result<FileSystemPtr>> finishDrain(Drain& drain, const Path& name, const std::stop_token& stop) {
  std::string buffer(1 << 20, '\0');
  while (awaitReadable(drain.descriptor, stop)) {
    const ssize_t count = read(drain.descriptor, buffer.data(), buffer.size());
    if (count == 0) return std::make_shared<const PipeFileSystem>(name, drain.copy);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count < 0) return fail("cannot read {}: {}", name.string(), lastSystemError());
    if (const Status written = drain.copy->write(drain.size, Bytes(buffer.data(), count)); !written)
      return fail(written);
    drain.size += count;
  }
  return std::nullopt;
}

}  // namespace

bool isPipe(const Path& name) {
  std::error_code ignored;
  return name == "-" || is_fifo(name, ignored);
}

Result<FileSystemPtr> drainPipe(const Path& name, const std::stop_token& stop) {
  Drain& drain = drainOf(name);
  if (drain.turns.enter(stop)) {
    const absl::Cleanup leaver = [&drain] { drain.turns.leave(); };
    if (drain.outcome) return *drain.outcome;
    if (const Status started = drain.copy ? Status() : startDrain(drain, name); !started) return fail(started);
    drain.outcome = finishDrain(drain, name, stop);
    if (drain.outcome) {
      close(drain.descriptor);
      return *drain.outcome;
    }
  }
  return fail("reading {} was stopped", name.string());
}

}  // namespace rs
