// Names for files that are saved from a record. Stateless.
#pragma once

#include "ui/inspector/outline.h"

namespace rs {

/// "record-7-image_encoded.png".
QString suggestedName(const LoadedRecord& record, const Target& target, const QString& suffix);

}  // namespace rs
