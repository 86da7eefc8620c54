// What to say of a key or a computed column that there is not. Usable on any thread.
#pragma once

#include <optional>
#include <stop_token>

#include "core/query/columns.h"
#include "core/query/filter.h"

namespace rs {

/// Nothing if some record has the key, or after a stop. May read the whole dataset. The error has no place yet.
std::optional<ExpressionError> unknownKey(const Dataset& dataset, Bytes key, const std::stop_token& stop);
std::optional<ExpressionError> unknownColumn(const ComputedColumns& columns, std::string_view name);

}  // namespace rs
