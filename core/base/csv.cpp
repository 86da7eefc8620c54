#include "core/base/csv.h"

#include "core/base/text.h"

namespace rs {

std::string csvText(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \n");
  // An apostrophe of the text's own is doubled, so that the first can always be taken off again.
  const bool formula =
      first != std::string_view::npos && std::string_view("=+-@\t\r'").find(text[first]) != std::string_view::npos;
  std::string cell = formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

bool isPlainText(std::string_view bytes) {
  return isText(bytes) && bytes.find('\x1b') == std::string_view::npos;
}

}  // namespace rs
