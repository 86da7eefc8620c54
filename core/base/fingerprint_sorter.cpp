#include "core/base/fingerprint_sorter.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/base/files.h"

namespace rs {
namespace {

tl::unexpected<Error> spillFailure() {
  return fail(
      "cannot keep the records' fingerprints in {}: {}. They need 16 bytes a record; XDG_CACHE_HOME names another "
      "place",
      cacheFolder().string(), lastSystemError());
}

/// Reads one sorted run back, a buffer at a time.
class RunReader {
 public:
  RunReader(int file, Range run, std::size_t capacity) : file_(file), left_(run), capacity_(capacity) {}

  /// False at the run's end, or if it cannot be read.
  bool advance() {
    if (++next_ < buffer_.size()) return true;
    buffer_.resize(std::min<std::uint64_t>(left_.size(), capacity_));
    const auto size = static_cast<ssize_t>(std::span(buffer_).size_bytes());
    if (size == 0 || pread(file_, buffer_.data(), size, static_cast<off_t>(left_.begin * sizeof(Fingerprint))) != size)
      return false;
    left_.begin += buffer_.size();
    next_ = 0;
    return true;
  }
  [[nodiscard]] const Fingerprint& current() const { return buffer_[next_]; }
  [[nodiscard]] bool finished() const { return left_.size() == 0; }

 private:
  int file_;
  Range left_;
  std::size_t capacity_;
  std::vector<Fingerprint> buffer_;
  std::size_t next_ = 0;
};

}  // namespace

FingerprintSorter::~FingerprintSorter() {
  if (file_ >= 0) close(file_);
}

void FingerprintSorter::merge(FingerprintSorter& other, absl::FunctionRef<Fingerprint(Fingerprint)> convert) {
  // Pages that are never written cost nothing.
  held_.reserve(capacity_);
  const auto take = [&](const Fingerprint& each) { add(convert(each)); };
  if (other.runs_.empty() && other.status_) {
    std::ranges::for_each(other.held_, take);
  } else if (const Status read = other.forEach(take); !read) {
    status_ = read;
  }
}

void FingerprintSorter::spillIfAble() {
  if (status_) status_ = spill();
  held_.clear();
}

/// Hashes are spread evenly, so their leading bits give nearly their places. The first pass splits them into parts that
/// fit the processor's cache, and the second each part into a few hashes.
void FingerprintSorter::sortHeld() {
  if (std::exchange(sorted_, true)) return;
  const auto distribute = [](std::span<const Fingerprint> from, Fingerprint* to, int skipped, int bits) {
    const auto bucketOf = [=](const Fingerprint& each) { return each.hash << skipped >> (64 - bits); };
    std::vector<std::uint32_t> ends((std::size_t{1} << bits) + 1);
    for (const Fingerprint& each : from) ++ends[bucketOf(each) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (const Fingerprint& each : from) to[ends[bucketOf(each)]++] = each;
    return ends;
  };
  constexpr int kFirstBits = 8;
  std::vector<Fingerprint> parts(held_.size());
  for (std::uint32_t begin = 0; const std::uint32_t end : distribute(held_, parts.data(), 0, kFirstBits)) {
    Fingerprint* const part = held_.data() + begin;
    const int bits = std::clamp<int>(std::bit_width(end - begin), 1, 14);
    for (std::uint32_t from = 0;
         const std::uint32_t to : distribute({parts.data() + begin, end - begin}, part, kFirstBits, bits)) {
      if (to - from > 1) std::sort(part + from, part + to);
      from = to;
    }
    begin = end;
  }
}

Status FingerprintSorter::spill() {
  if (file_ < 0) {
    std::error_code ignored;
    create_directories(cacheFolder(), ignored);
    std::string name = cacheFolder() / "fingerprints-XXXXXX";
    file_ = mkostemp(name.data(), O_CLOEXEC);
    if (file_ < 0) return spillFailure();
    unlink(name.c_str());
  }
  sortHeld();
  for (auto bytes = std::as_bytes(std::span(held_)); !bytes.empty();) {
    const ssize_t written = write(file_, bytes.data(), bytes.size());
    if (written <= 0) return spillFailure();
    bytes = bytes.subspan(written);
  }
  const std::uint64_t begin = runs_.empty() ? 0 : runs_.back().end;
  runs_.push_back({begin, begin + held_.size()});
  held_.clear();
  return {};
}

Status FingerprintSorter::forEach(absl::FunctionRef<void(const Fingerprint&)> visit, const std::stop_token& stop) {
  if (status_ && !runs_.empty() && !held_.empty()) status_ = spill();
  if (!status_ || stop.stop_requested()) return status_;
  if (runs_.empty()) {
    sortHeld();
    std::ranges::for_each(held_, visit);
    return {};
  }
  held_.shrink_to_fit();
  std::vector<RunReader> readers;
  using Head = std::pair<Fingerprint, std::size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  const auto advance = [&](std::size_t run) {
    if (readers[run].advance()) heads.emplace(readers[run].current(), run);
  };
  for (const Range& run : runs_) {
    readers.emplace_back(file_, run, std::clamp<std::size_t>(capacity_ / runs_.size(), 256, 16 << 10));
    advance(readers.size() - 1);
  }
  while (!heads.empty()) {
    if (stop.stop_requested()) return {};
    const auto [least, run] = heads.top();
    heads.pop();
    visit(least);
    advance(run);
  }
  if (!std::ranges::all_of(readers, &RunReader::finished)) return spillFailure();
  return {};
}

}  // namespace rs
