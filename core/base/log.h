// What the program is doing, on stderr, for --verbose. Usable on any thread.
#pragma once

#include <string_view>

#include <fmt/format.h>

namespace rs {

/// Call it before any other thread starts.
void enableVerboseLog();
bool isVerbose();

/// Makes the line printable.
void logLine(std::string_view line);

template <class... Args>
void logVerbose(fmt::format_string<Args...> format, Args&&... args) {
  if (isVerbose()) logLine(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace rs
