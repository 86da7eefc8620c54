// Turns the SIGBUS from a mapped file that has shrunk into zeros and a flag. Owns the process's SIGBUS handler.
// Usable on any thread.
#pragma once

#include <optional>

#include "core/base/bytes.h"

namespace rs {

/// Returns the guard's number, or nothing if all are taken.
std::optional<std::size_t> guardPages(Bytes mapping);
void unguardPages(std::size_t guard);
bool guardWasHit(std::size_t guard);

}  // namespace rs
