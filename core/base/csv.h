// Text as one cell of a CSV file. Stateless.
#pragma once

#include <string>
#include <string_view>

namespace rs {

/// Always in quotes. What a spreadsheet would take for a formula gets an apostrophe before it.
std::string csvText(std::string_view text);

/// Whether it is text, with none of the escapes that a terminal would obey.
bool isPlainText(std::string_view bytes);

}  // namespace rs
