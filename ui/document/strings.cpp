#include "ui/document/strings.h"

#include <algorithm>
#include <array>

namespace rs {

QString joinNonEmpty(QStringList parts, const QString& separator) {
  parts.removeAll(QString());
  return parts.join(separator);
}

QString sentence(std::string_view message) {
  // Carets under an expression need a terminal's letters.
  if (const std::size_t carets = message.rfind("\n  "); message.ends_with('^') && carets != std::string_view::npos) {
    return sentence(fmt::format("{} (at character {})", message.substr(0, message.find('\n')),
                                message.find('^', carets) - carets - 2));
  }
  constexpr std::array kOpeners{"cannot ", "the ",    "there ",    "no ",      "a ",     "an ",     "it ",
                                "this ",   "record ", "expected ", "nothing ", "input ", "output ", "every "};
  QString text = shownLines(message);
  if (std::ranges::any_of(kOpeners, [&](const char* word) { return message.starts_with(word); }))
    text[0] = text[0].toUpper();
  return text.isEmpty() || text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

}  // namespace rs
