// Spelling and taking apart URLs. Stateless.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace rs {

/// Escapes all but letters, digits, "-._~" and the characters in `kept`.
std::string percentEncoded(std::string_view text, std::string_view kept = {});
std::string percentDecoded(std::string_view text);

using UrlQuery = std::map<std::string, std::string>;
/// "a=1&b=2", sorted and escaped as a signature needs it. Empty values are left out.
std::string queryText(const UrlQuery& query);

/// "https://host:port".
std::string_view originOf(std::string_view url);
/// An endpoint as a variable gives it, with a scheme and no slash at its end.
std::string endpointUrl(std::string text, std::string_view usualScheme);

}  // namespace rs
