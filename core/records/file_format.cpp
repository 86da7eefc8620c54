#include "core/records/file_format.h"

#include <array>
#include <bit>

#include <absl/strings/ascii.h>

#include "core/base/text.h"
#include "core/example/example.h"
#include "core/records/compression/compressed_source.h"
#include "core/records/compression/deflate_search.h"
#include "core/records/framing.h"

namespace rs {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kProbedBytes = 1024;

struct Magic {
  Bytes bytes;
  std::string_view name;
  std::size_t offset = 0;
};

constexpr std::array kMagics{
    Magic{"version https://git-lfs", "a Git LFS pointer"},
    Magic{"PK\x03\x04", "a zip archive"},
    Magic{"ustar", "a tar archive", 257},
    Magic{"\x1f\x8b\x08", "a gzip file"},
    Magic{"BZh91AY&SY", "a bzip2 file"},
    Magic{"\xfd"
          "7zXZ\0"sv,
          "an xz file"},
    Magic{"\x28\xb5\x2f\xfd", "a Zstandard file"},
    Magic{"7z\xbc\xaf\x27\x1c", "a 7z archive"},
    Magic{"\x89PNG\r\n", "a PNG picture"},
    Magic{"JFIF\0"sv, "a JPEG picture", 6},
    Magic{"Exif\0"sv, "a JPEG picture", 6},
    Magic{"%PDF-", "a PDF document"},
    Magic{"PAR1", "a Parquet file"},
    Magic{"\x89HDF\r\n", "an HDF5 file"},
    Magic{"\x93NUMPY", "a NumPy array"},
    Magic{"SQLite format 3", "an SQLite database"},
    Magic{"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f", "a Riegeli or ArrayRecord file"},
};

std::string_view nameOfForeign(Bytes head) {
  if (startsWithHeader(head)) return {};
  for (const Magic& magic : kMagics) {
    if (head.size() > magic.offset && head.substr(magic.offset).starts_with(magic.bytes)) return magic.name;
  }
  // The probe may end inside a character.
  while (head.size() > kProbedBytes - 4 && !absl::ascii_isascii(head.back())) head.remove_suffix(1);
  if (head.size() < 2 || !isText(head)) return {};
  const std::string text = absl::AsciiStrToLower(std::string(head));
  const bool isPage = text.find("<html") != std::string::npos || text.find("<!doctype html") != std::string::npos;
  return isPage ? "an HTML page" : "text";
}

/// Gzip's mark, or that with one bit flipped.
bool hasGzipMark(Bytes head) {
  constexpr std::uint32_t kMark = 0x088B1F;
  return head.size() >= 4 && std::popcount((load<std::uint32_t>(head.data()) & 0xFFFFFF) ^ kMark) <= 1;
}

/// Nothing if the content is not compressed in this way after all.
std::optional<FileFormat> formatUnder(const MappedFile& file, Compression compression) {
  constexpr std::size_t kProbedInput = 1 << 20;
  CompressedSource source(file, kProbedInput, compression, {}, 0);
  const Bytes head = source.view(0, kProbedBytes).substr(0, kProbedBytes);
  const auto& faults = source.map().faults;
  const bool undecodable = !faults.empty() && faults[0].kind == StreamFault::Kind::BadData;
  // Gzip's mark is long enough to trust. One file in 500 starts like zlib by chance.
  if (compression == Compression::Zlib && undecodable && !startsWithHeader(head)) return std::nullopt;
  // Snappy has no mark, and its first block may be cut or damaged.
  if (FileSource whole(file, file.size());
      compression == Compression::Snappy && !startsWithHeader(head) && !startsLikeSnappy(whole))
    return std::nullopt;
  // What damage makes of the first bytes says nothing of the rest.
  const bool damaged = undecodable || (!faults.empty() && faults[0].kind == StreamFault::Kind::BadChecksum);
  const std::string_view inside = damaged ? "" : nameOfForeign(head);
  return FileFormat{compression,
                    inside.empty() ? "" : fmt::format("{} inside {}", inside, compressionName(compression))};
}

}  // namespace

FileFormat detectFormat(const MappedFile& file) {
  FileSource source(file, file.size());
  const Bytes head = source.slice(0, kProbedBytes);
  // First, because a record's length can look like any other mark.
  if (startsWithHeader(head)) return {};
  std::optional<FileFormat> format;

  if (hasGzipMark(head)) format = formatUnder(file, Compression::Gzip);
  if (format) return *format;
  if (const std::string_view name = nameOfForeign(head); !name.empty()) return {.foreign = std::string(name)};
  if (startsLikeZlib(head)) format = formatUnder(file, Compression::Zlib);
  if (!format) format = formatUnder(file, Compression::Snappy);
  return format.value_or(FileFormat{});
}

bool hasGzipMemberOfRecords(const MappedFile& file) {
  constexpr std::size_t kStep = 1 << 20;
  constexpr std::size_t kTried = 4096;
  FileSource source(file, file.size());
  for (std::uint64_t from = 0; from < file.size(); from += kStep) {
    const Bytes window = source.slice(from, kStep + kTried);
    for (std::size_t at = window.find(kGzipMagic); at < kStep; at = window.find(kGzipMagic, at + 1)) {
      if (startsWithHeader(startOfGzipMember(window.substr(at, kTried), kHeaderSize))) return true;
    }
  }
  return false;
}

std::string describeHeaderless(const MappedFile& file, Compression compression) {
  constexpr std::size_t kMaxInspectedSize = 64 << 20;
  if (compression != Compression::None) return fmt::format("other data inside {}", compressionName(compression));
  FileSource source(file, file.size());
  const Bytes content = source.slice(0, kMaxInspectedSize);
  if (content.find_first_not_of('\0') == Bytes::npos)
    return content.size() == file.size() ? "nothing but zero bytes" : "zero bytes, with no record header after them";
  WireReader reader(content);
  for (WireField field; reader.next(field);) {
  }
  if (!reader.finished() || content.size() < file.size()) return "binary data with no record header anywhere";
  const bool isExample = Example(content).kind() != PayloadKind::Other;
  return isExample ? "a bare protobuf: an Example with no record frame" : "a bare protobuf message";
}

}  // namespace rs
