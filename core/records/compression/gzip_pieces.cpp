#include "core/records/compression/gzip_pieces.h"

#include <algorithm>
#include <memory>
#include <vector>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

namespace rs {

GzipPiece GzipPiece::of(Bytes content) {
  constexpr std::size_t kSlice = 1 << 20;
  GzipPiece piece{{}, crc32_gzip_refl(0, unsignedData(content), content.size()), content.size()};
  const auto stream = std::make_unique<isal_zstream>();
  std::vector<std::uint8_t> capacity(ISAL_DEF_LVL2_DEFAULT);
  std::string out(kSlice, '\0');
  isal_deflate_init(stream.get());
  stream->level = 2;
  stream->level_buf = capacity.data();
  stream->level_buf_size = capacity.size();
  while (!content.empty()) {
    stream->next_in = const_cast<std::uint8_t*>(unsignedData(content));
    stream->avail_in = std::min(content.size(), kSlice);
    content.remove_prefix(stream->avail_in);
    stream->flush = content.empty() ? FULL_FLUSH : NO_FLUSH;
    do {
      stream->next_out = reinterpret_cast<std::uint8_t*>(out.data());
      stream->avail_out = out.size();
      isal_deflate(stream.get());
      piece.deflated.append(out, 0, out.size() - stream->avail_out);
    } while (stream->avail_in > 0 || stream->avail_out == 0);
  }
  return piece;
}

Bytes GzipJoiner::header() {
  return {"\x1F\x8B\x08\0\0\0\0\0\0\x03", 10};
}

void GzipJoiner::add(const GzipPiece& piece) {
  checksum_ = crc32_combine(checksum_, piece.checksum, static_cast<z_off_t>(piece.size));
  size_ += piece.size;
}

std::string GzipJoiner::trailer() const {
  // An empty block that is marked as the last.
  std::string bytes("\x03\0", 2);
  appendRaw(bytes, checksum_);
  appendRaw(bytes, static_cast<std::uint32_t>(size_));
  return bytes;
}

}  // namespace rs
