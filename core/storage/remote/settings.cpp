#include "core/storage/remote/settings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include <absl/strings/numbers.h>

namespace rs {

std::string variable(std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (const char* value = std::getenv(name); value != nullptr && value[0] != '\0') return value;
  return {};
}

std::optional<std::uint64_t> wholeNumber(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::chrono::milliseconds patience() {
  double seconds = 0;
  if (!absl::SimpleAtod(variable({"RECORDSCOPE_RETRY_SECONDS"}), &seconds) || !(seconds >= 0)) seconds = 25;
  return std::chrono::milliseconds(static_cast<std::int64_t>(std::min(seconds, 86'400.0) * 1000));
}

}  // namespace rs
