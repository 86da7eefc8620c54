// What the environment says about remote storage. Usable on any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

namespace rs {

/// The first of these variables that is not empty.
std::string variable(std::initializer_list<const char*> names);
/// Nothing unless all of the text is digits.
std::optional<std::uint64_t> wholeNumber(std::string_view text);

/// How long a service may go on failing before we give up.
std::chrono::milliseconds patience();

}  // namespace rs
