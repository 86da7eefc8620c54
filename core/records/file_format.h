// Tells what a file is from its content. Stateless.
#pragma once

#include <string>

#include "core/io/decoder.h"

namespace rs {

struct FileFormat {
  Compression compression = Compression::None;
  /// What the file is, if it is surely not records: "a zip archive".
  std::string foreign;
};

FileFormat detectFormat(Bytes content);

/// What to call a file in which not one record header was found.
std::string describeHeaderless(Bytes content, Compression compression);

}  // namespace rs
