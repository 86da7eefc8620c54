// What follows the parse for one feature of one record: its ops, and its partitions or sparse indices. Stateless.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "core/base/bytes.h"
#include "core/spec/fault.h"
#include "core/spec/spec.h"
#include "core/spec/value_op.h"

namespace rs {

/// The ops that a decoding stands for, on each string by itself. Empty if there is nothing to judge.
std::vector<ValueOp> opsOf(const Decoding& decoding);

/// The values of another int feature of the record; nothing if it is absent.
using IntsOfKey = absl::FunctionRef<std::optional<std::vector<std::int64_t>>(const std::string& key)>;

/// `count` is the number of values, and `strings` holds them if they are strings.
ValueVerdict judgeOps(std::span<const ValueOp> ops, std::uint64_t count, std::span<const Bytes> strings,
                      IntsOfKey intsOf);

/// The values of an int feature in each step of a list. Outside a list there is one step.
using IntSteps = std::vector<std::vector<std::int64_t>>;

/// `counts` are the feature's own values in each step. `batched` is as in `ParseSpec`.
ValueVerdict judgePartitions(const FeatureSpec& feature, bool batched, std::vector<std::int64_t> counts,
                             absl::FunctionRef<IntSteps(const std::string& key)> stepsOf);

/// What TensorFlow's decode ops make of one string. This is for `Base64`, `Zlib` and `Gzip`.
ValueVerdict judgeUnwrapping(const ValueOp& op, Bytes value, std::string& inner);
/// For the ops that make numbers. Adds the axes of the result to `shape`.
ValueVerdict judgeDecoder(const ValueOp& op, Bytes value, Shape& shape);

/// "it is 799 bytes of a serialized tensor".
std::string whatBytesAre(Bytes value);

}  // namespace rs
