// Between core's text and Qt's. Stateless.
#pragma once

#include <QFile>
#include <QString>
#include <QStringList>
#include <string>
#include <string_view>

#include "core/base/text.h"

namespace rs {

/// For text that is already printable.
inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For anything from a dataset or a file system. A label that shows it must be set to `Qt::PlainText`.
inline QString shown(std::string_view bytes, std::size_t limit = SIZE_MAX) {
  return qt(printable(bytes, limit));
}

/// The same for a message, which keeps its lines.
inline QString shownLines(std::string_view bytes) {
  return qt(printable(bytes, SIZE_MAX, LineBreaks::Keep));
}

/// A message from core as a sentence of its own. One that starts with a path keeps its case.
QString sentence(std::string_view message);

/// Leaves out the empty parts.
QString joinNonEmpty(QStringList parts, const QString& separator);

/// Tooltips take anything that looks like HTML for HTML, so every one is made of escaped text.
inline QString tooltip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// Menus, buttons and tabs take an ampersand for a shortcut.
inline QString menuText(QString text) {
  return text.replace('&', "&&");
}

inline std::string localPath(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

}  // namespace rs
