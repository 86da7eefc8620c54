#include "core/storage/byte_source.h"

#include <algorithm>

namespace rs {

Bytes FileSource::view(std::uint64_t offset, std::size_t wanted) {
  if (offset >= length_) return {};
  wanted = std::clamp<std::uint64_t>(wanted, 1, length_ - offset);
  if (offset < begin_ || offset + wanted > end_) {
    // Ending on a multiple, the copy reaches into no further block of a remote file than it must.
    const std::uint64_t end = (offset + wanted + step_ - 1) / step_ * step_;
    const std::size_t size = std::min(end, length_) - offset;
    if (size > capacity_) {
      begin_ = end_ = capacity_ = 0;
      buffer_.reset();
      // Pages that are never written cost nothing.
      buffer_ = std::make_unique_for_overwrite<char[]>(size + size / 2);
      capacity_ = size + size / 2;
    }
    file_.read(offset, {buffer_.get(), size});
    begin_ = offset;
    end_ = offset + size;
  }
  return {buffer_.get() + (offset - begin_), end_ - offset};
}

}  // namespace rs
