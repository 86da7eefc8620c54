#include "ui/inspector/file_naming.h"

#include "ui/document/strings.h"

namespace rs {

QString suggestedName(const LoadedRecord& record, const Target& target, const QString& suffix) {
  QString key = shown(target.key.value_or("field"), 60);
  for (QChar& letter : key) letter = letter.isLetterOrNumber() ? letter : '_';
  return QString("record-%1-%2.%3").arg(record.number).arg(key, suffix);
}

}  // namespace rs
