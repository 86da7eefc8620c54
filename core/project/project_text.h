// How any bytes, and fingerprints, are spelled in a project file. Stateless.
#pragma once

#include <optional>
#include <string>

#include "core/base/bytes.h"

namespace rs {

/// Text stays as it is. In anything else, and where a % could be misread, bytes are written as %XX.
std::string projectText(Bytes bytes);
std::string projectBytes(std::string_view text);
std::string fingerprintText(std::uint64_t fingerprint);
std::optional<std::uint64_t> fingerprintIn(std::string_view text);

}  // namespace rs
