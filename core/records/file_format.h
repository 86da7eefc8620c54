// Tells what a file is from its content. Stateless.
#pragma once

#include <string>

#include "core/records/compression/decoder.h"

namespace rs {

struct FileFormat {
  Compression compression = Compression::None;
  /// What the file is, if it is surely not records: "a zip archive".
  std::string foreign;
};

FileFormat detectFormat(const MappedFile& file);
/// For a file with no record header in it: whether it is gzip that has lost its start, by a later member of records.
bool hasGzipMemberOfRecords(const MappedFile& file);

/// What to call a file in which not one record header was found.
std::string describeHeaderless(const MappedFile& file, Compression compression);

}  // namespace rs
