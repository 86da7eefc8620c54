// Tells what a file is from its content. Stateless.
#pragma once

#include "core/records/compression/compression.h"

namespace rs {

/// What a file is, if it is surely not records.
struct ForeignFormat {
  /// By what can be done about it. `Container` is an archive, or data in another format.
  enum class Kind : std::uint8_t { Other, LfsPointer, WebPage, BareProtobuf, Container };

  /// "a zip archive"; empty for records.
  std::string name;
  Kind kind = Kind::Other;

  explicit operator bool() const { return !name.empty(); }
};

struct FileFormat {
  Compression compression = Compression::None;
  ForeignFormat foreign;
};

FileFormat detectFormat(FileAccess& file);

/// For a file in which not one record header was found when it was read with `compression`. Unless the result is
/// foreign, the file has lost its start, and has records under another compression.
FileFormat formatOfHeaderless(FileAccess& file, Compression compression);

}  // namespace rs
