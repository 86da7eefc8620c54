// The header of each picture format, for `probe`. Nothing here allocates. Stateless.
#pragma once

#include <initializer_list>

#include "core/media/codecs/probe.h"

namespace rs {

/// `Unknown` if the bytes start like no picture.
Kind sniffPicture(Bytes bytes);
/// Fills in a header whose kind is set.
void probePicture(Bytes bytes, Header& header);

void setShape(Header& header, std::initializer_list<std::int64_t> sizes);

}  // namespace rs
