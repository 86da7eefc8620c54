#include "core/records/compression/compression.h"
#include "core/records/compression/deflate.h"

namespace rs {
namespace {

class Zlib final : public CompressionFormat {
  [[nodiscard]] std::string_view name() const override { return "zlib"; }
  [[nodiscard]] bool isSlow() const override { return true; }

  [[nodiscard]] std::unique_ptr<Decoder> makeDecoder(FileSource& input) const override {
    return makeDeflateDecoder(input, DeflateWrapper::Zlib);
  }

  /// One file in 500 starts like zlib by chance.
  [[nodiscard]] Match match(Bytes head) const override { return startsLikeZlib(head) ? Match::Possible : Match::No; }
};

}  // namespace

const CompressionFormat& formatZlib() {
  static const Zlib format;
  return format;
}

}  // namespace rs
