// Random access to a file's bytes. All reading of records goes through this interface.
// A source belongs to one thread; any number of them may read one file, which must outlive them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/storage/file_access.h"

namespace rs {

class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// The bytes from `offset` on: at least `wanted` of them, unless they end first. Valid until the next call.
  virtual Bytes view(std::uint64_t offset, std::size_t wanted) = 0;
  /// The number of bytes, once it is known.
  [[nodiscard]] virtual std::optional<std::uint64_t> size() const = 0;

  /// As `view`, and no more than `wanted`.
  Bytes slice(std::uint64_t offset, std::size_t wanted) { return view(offset, wanted).substr(0, wanted); }
};

/// Gives copies of the file's first `length` bytes, so a view stays the same even if the file does not.
class FileSource final : public ByteSource {
 public:
  /// A copy goes on to the next multiple of `step`.
  FileSource(FileAccess& file, std::uint64_t length, std::size_t step = 2048)
      : file_(file), length_(std::min(length, file.size())), step_(step) {}

  Bytes view(std::uint64_t offset, std::size_t wanted) override;
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return length_; }
  [[nodiscard]] std::uint64_t length() const { return length_; }

 private:
  FileAccess& file_;
  std::uint64_t length_;
  std::size_t step_;
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  /// The part of the file that is in the buffer.
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace rs
