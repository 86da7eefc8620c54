#include "core/records/file_format.h"

#include <array>

#include <absl/strings/ascii.h>

#include "core/base/text.h"
#include "core/example/example.h"
#include "core/records/compression/compressed_source.h"
#include "core/records/framing.h"

namespace rs {
namespace {

using namespace std::string_view_literals;

using Foreign = ForeignFormat::Kind;

constexpr std::size_t kProbedBytes = 1024;

struct Magic {
  Bytes bytes;
  std::string_view name;
  Foreign kind = Foreign::Container;
  std::size_t offset = 0;
};

constexpr std::array kMagics{
    Magic{"version https://git-lfs", "a Git LFS pointer", Foreign::LfsPointer},
    Magic{"PK\x03\x04", "a zip archive"},
    Magic{"ustar", "a tar archive", Foreign::Container, 257},
    Magic{"\x1f\x8b\x08", "a gzip file"},
    Magic{"BZh91AY&SY", "a bzip2 file"},
    Magic{"\xfd"
          "7zXZ\0"sv,
          "an xz file"},
    Magic{"\x28\xb5\x2f\xfd", "a Zstandard file"},
    Magic{"7z\xbc\xaf\x27\x1c", "a 7z archive"},
    Magic{"\x89PNG\r\n", "a PNG picture", Foreign::Other},
    Magic{"JFIF\0"sv, "a JPEG picture", Foreign::Other, 6},
    Magic{"Exif\0"sv, "a JPEG picture", Foreign::Other, 6},
    Magic{"%PDF-", "a PDF document", Foreign::Other},
    Magic{"PAR1", "a Parquet file"},
    Magic{"\x89HDF\r\n", "an HDF5 file"},
    Magic{"\x93NUMPY", "a NumPy array", Foreign::Other},
    Magic{"SQLite format 3", "an SQLite database", Foreign::Other},
    Magic{"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", "a Riegeli or ArrayRecord file"},
};

ForeignFormat foreignFormatOf(Bytes head) {
  if (startsWithHeader(head)) return {};
  for (const Magic& magic : kMagics) {
    if (head.size() > magic.offset && head.substr(magic.offset).starts_with(magic.bytes))
      return {std::string(magic.name), magic.kind};
  }
  // The probe may end inside a character.
  while (head.size() > kProbedBytes - 4 && !absl::ascii_isascii(head.back())) head.remove_suffix(1);
  if (head.size() < 2 || !isText(head)) return {};
  const std::string text = absl::AsciiStrToLower(std::string(head));
  const bool isPage = text.find("<html") != std::string::npos || text.find("<!doctype html") != std::string::npos;
  return isPage ? ForeignFormat{"an HTML page", Foreign::WebPage} : ForeignFormat{"text"};
}

/// The first format that matches as surely as `wanted`, and is confirmed.
std::optional<FileFormat> compressedFormatOf(FileAccess& file, Bytes stored, CompressionFormat::Match wanted) {
  constexpr std::size_t kProbedInput = 1 << 20;
  for (const Compression compression : compressions()) {
    const CompressionFormat& format = formatOf(compression);
    if (format.match(stored) != wanted) continue;
    CompressedSource source(file, kProbedInput, compression, {}, 0);
    const Bytes head = source.slice(0, kProbedBytes);
    const auto failsWith = [&faults = source.map().faults](StreamFault::Kind kind) {
      return !faults.empty() && faults[0].kind == kind;
    };
    const DecodingTrial trial{startsWithHeader(head), failsWith(StreamFault::Kind::BadData)};
    if (FileSource whole(file, file.size());
        wanted == CompressionFormat::Match::Possible && !format.confirms(trial, whole))
      continue;
    // What damage makes of the first bytes says nothing of the rest.
    const bool damaged = trial.undecodable || failsWith(StreamFault::Kind::BadChecksum);
    ForeignFormat inside = damaged ? ForeignFormat() : foreignFormatOf(head);
    if (inside) inside.name += fmt::format(" inside {}", format.name());
    return FileFormat{compression, inside};
  }
  return std::nullopt;
}

ForeignFormat describeHeaderless(FileSource& source) {
  constexpr std::size_t kMaxInspectedSize = 64 << 20;
  const Bytes content = source.slice(0, kMaxInspectedSize);
  const bool whole = content.size() == source.length();
  if (content.find_first_not_of('\0') == Bytes::npos)
    return {whole ? "nothing but zero bytes" : "zero bytes, with no record header after them"};
  WireReader reader(content);
  for (WireField field; reader.next(field);) {
  }
  if (!reader.finished() || !whole) return {"binary data with no record header anywhere"};
  const bool isExample = Example(content).kind() != PayloadKind::Other;
  return {isExample ? "a bare protobuf: an Example with no record frame" : "a bare protobuf message",
          Foreign::BareProtobuf};
}

}  // namespace

FileFormat detectFormat(FileAccess& file) {
  FileSource source(file, file.size());
  const Bytes head = source.slice(0, kProbedBytes);
  // First, because a record's length can look like any magic number.
  if (startsWithHeader(head)) return {};
  if (auto format = compressedFormatOf(file, head, CompressionFormat::Match::Certain)) return *format;
  if (ForeignFormat foreign = foreignFormatOf(head)) return {.foreign = std::move(foreign)};
  return compressedFormatOf(file, head, CompressionFormat::Match::Possible).value_or(FileFormat());
}

FileFormat formatOfHeaderless(FileAccess& file, Compression compression) {
  if (compression != Compression::None)
    return {compression, {fmt::format("other data inside {}", compressionName(compression))}};
  FileSource source(file, file.size());
  for (const Compression other : compressions()) {
    if (formatOf(other).matchesLater(source, startsWithHeader)) return {other};
  }
  return {.foreign = describeHeaderless(source)};
}

}  // namespace rs
