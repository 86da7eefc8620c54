// What the ops that follow the parse make of one feature of one record. Stateless.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "core/spec/fault.h"
#include "core/spec/spec.h"

namespace rs {

/// The ops that a decoding stands for, on each string by itself. Empty if there is nothing to judge.
std::vector<ValueOp> opsOf(const Decoding& decoding);

/// The values of another int feature of the record; nothing if it is absent.
using IntsOfKey = absl::FunctionRef<std::optional<std::vector<std::int64_t>>(const std::string& key)>;

/// `count` is the number of values, and `strings` holds them if they are strings.
ValueVerdict judgeOps(std::span<const ValueOp> ops, std::uint64_t count, std::span<const Bytes> strings,
                      IntsOfKey intsOf);

}  // namespace rs
