// Fields of JSON from servers and other programs, which may have any shape. Stateless.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace rs {

/// Text that is not JSON gives a value with no fields.
inline nlohmann::json parseLeniently(const std::string& text) {
  return nlohmann::json::parse(text, nullptr, false);
}

/// A string or a whole number as text, and anything else as none.
inline std::string textField(const nlohmann::json& object, const char* name) {
  const auto found = object.find(name);
  if (found == object.end()) return {};
  if (found->is_number_unsigned()) return std::to_string(found->get<std::uint64_t>());
  return found->is_string() ? found->get<std::string>() : std::string();
}

}  // namespace rs
