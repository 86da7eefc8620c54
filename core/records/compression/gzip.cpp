#include <bit>

#include "core/records/compression/compression.h"
#include "core/records/compression/deflate.h"

namespace rs {
namespace {

class Gzip final : public CompressionFormat {
  [[nodiscard]] std::string_view name() const override { return "gzip"; }
  [[nodiscard]] bool isSlow() const override { return true; }

  [[nodiscard]] std::unique_ptr<Decoder> makeDecoder(FileSource& input) const override {
    return makeDeflateDecoder(input, DeflateWrapper::Gzip);
  }

  /// The magic number is long enough to trust with one bit flipped.
  [[nodiscard]] Match match(Bytes head) const override {
    constexpr std::uint32_t kMagic = 0x088B1F;
    const bool near = head.size() >= 4 && std::popcount((load<std::uint32_t>(head.data()) & 0xFFFFFF) ^ kMagic) <= 1;
    return near ? Match::Certain : Match::No;
  }

  [[nodiscard]] bool matchesLater(FileSource& input, bool (*isRecordStart)(Bytes)) const override {
    constexpr std::size_t kStep = 1 << 20;
    constexpr std::size_t kTried = 4096;
    constexpr std::size_t kDecoded = 64;
    for (std::uint64_t from = 0; from < input.length(); from += kStep) {
      const Bytes window = input.slice(from, kStep + kTried);
      for (std::size_t at = window.find(kGzipMagic); at < kStep; at = window.find(kGzipMagic, at + 1)) {
        if (isRecordStart(startOfGzipMember(window.substr(at, kTried), kDecoded))) return true;
      }
    }
    return false;
  }
};

}  // namespace

const CompressionFormat& formatGzip() {
  static const Gzip format;
  return format;
}

}  // namespace rs
