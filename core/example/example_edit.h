// Copies of an Example or a SequenceExample with one change. Every other feature keeps its bytes and its place, and
// unknown fields stay. Stateless.
#pragma once

#include "core/base/array.h"
#include "core/base/bytes.h"

namespace rs {

/// `values` are int64, float32 or strings.
std::string withValues(Bytes payload, Bytes key, const Array& values);
/// These take features and feature lists.
std::string withoutKey(Bytes payload, Bytes key);
std::string withKeyRenamed(Bytes payload, Bytes key, Bytes name);

}  // namespace rs
