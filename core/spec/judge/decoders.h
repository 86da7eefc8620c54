// What each of TensorFlow's decode ops makes of one string. Stateless.
#pragma once

#include "core/base/bytes.h"
#include "core/spec/fault.h"
#include "core/spec/value_op.h"

namespace rs {

/// For `Base64`, `Zlib` and `Gzip`.
ValueVerdict judgeUnwrapping(const ValueOp& op, Bytes value, std::string& inner);
/// For the ops that make numbers. Adds the axes of the result to `shape`.
ValueVerdict judgeDecoder(const ValueOp& op, Bytes value, Shape& shape);

/// "it is 799 bytes of a serialized tensor".
std::string whatBytesAre(Bytes value);

}  // namespace rs
