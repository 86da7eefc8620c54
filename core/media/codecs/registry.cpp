// The table of codecs that formats.inc lists, and the look-ups in it.
#include <algorithm>
#include <bit>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

constexpr std::array kCodecKinds{
#define CODEC(Name) Kind::Name,
#include "core/media/codecs/formats.inc"
#undef CODEC
};

struct CodecTable {
  static constexpr std::size_t kKinds = static_cast<std::size_t>(Kind::List) + 1;
  static_assert(kKinds <= 64);

  CodecTable() {
    formats[static_cast<std::size_t>(Kind::Unknown)] = {"unknown", "bytes"};
    formats[static_cast<std::size_t>(Kind::Text)] = {"text", "text"};
    formats[static_cast<std::size_t>(Kind::Raw)] = {"raw", "raw"};
    formats[static_cast<std::size_t>(Kind::Protobuf)] = {"protobuf", "protobuf"};
    formats[static_cast<std::size_t>(Kind::List)] = {"list", "list"};
#define CODEC(Name) add(static_cast<std::size_t>(Kind::Name), codec##Name());
#include "core/media/codecs/formats.inc"
#undef CODEC
  }

  void add(std::size_t kind, const Codec& codec) {
    codecs[kind] = &codec;
    formats[kind] = codec.format();
    const Bytes starts = formats[kind].magic.empty() ? formats[kind].firstBytes : formats[kind].magic.substr(0, 1);
    for (std::size_t byte = 0; byte < byFirstByte.size(); ++byte) {
      if (starts.empty() || starts.find(static_cast<char>(byte)) != Bytes::npos)
        byFirstByte[byte] |= std::uint64_t{1} << kind;
    }
  }

  /// The first kind whose magic and `sniff` accept the bytes.
  [[nodiscard]] Kind match(Bytes bytes) const {
    for (std::uint64_t left = bytes.empty() ? 0 : byFirstByte[unsignedData(bytes)[0]]; left != 0; left &= left - 1) {
      const int kind = std::countr_zero(left);
      if (bytes.starts_with(formats[kind].magic) && codecs[kind]->sniff(bytes)) return static_cast<Kind>(kind);
    }
    return Kind::Unknown;
  }

  std::array<MediaFormat, kKinds> formats;
  std::array<const Codec*, kKinds> codecs{};
  /// A bit for each kind that can start with the byte. Every value is sniffed, and most then meet no codec at all.
  std::array<std::uint64_t, 256> byFirstByte{};
};

const CodecTable& codecTable() {
  static const CodecTable table;
  return table;
}

}  // namespace

const MediaFormat& mediaFormat(Kind kind) {
  return codecTable().formats[static_cast<std::size_t>(kind)];
}

const Codec& codecOf(Kind kind) {
  return *codecTable().codecs[static_cast<std::size_t>(kind)];
}

std::span<const Kind> codecKinds() {
  return kCodecKinds;
}

Kind kindNamed(std::string_view word) {
  if (word.empty()) return Kind::Unknown;
  for (const Kind kind : kCodecKinds) {
    const MediaFormat& format = mediaFormat(kind);
    if (word == format.name || word == format.extension || std::ranges::count(format.aliases, word) != 0) return kind;
  }
  return Kind::Unknown;
}

Kind sniff(Bytes bytes) {
  const Kind kind = codecTable().match(bytes);
  return mediaFormat(kind).weakMagic ? probe(bytes).kind : kind;
}

Header probe(Bytes bytes) {
  Header header{.kind = codecTable().match(bytes)};
  if (header.kind != Kind::Unknown) codecOf(header.kind).probe(bytes, header);
  if (header.kind != Kind::Unknown && !header.hasShape && header.fault.empty())
    header.fault = "its header is cut off or damaged";
  return header;
}

}  // namespace rs
