#include "core/records/compression/compression.h"

#include <array>

#include <absl/strings/ascii.h>

namespace rs {

std::span<const Compression> compressions() {
  static constexpr std::array kAll{
#define COMPRESSION(Name) Compression::Name,
#include "core/records/compression/formats.inc"
#undef COMPRESSION
  };
  return kAll;
}

const CompressionFormat& formatOf(Compression compression) {
  static constexpr std::array kFormats{
#define COMPRESSION(Name) &format##Name,
#include "core/records/compression/formats.inc"
#undef COMPRESSION
  };
  return kFormats.at(static_cast<std::size_t>(compression) - 1)();
}

std::string_view compressionName(Compression compression) {
  return compression == Compression::None ? "none" : formatOf(compression).name();
}

std::string compressionType(Compression compression) {
  return compression == Compression::None || !tensorFlowReads(compression)
             ? ""
             : absl::AsciiStrToUpper(std::string(formatOf(compression).name()));
}

bool tensorFlowReads(Compression compression) {
  return compression == Compression::None || formatOf(compression).foreignTitle().empty();
}

}  // namespace rs
