// Asks where to save something, and writes it in the background, never over an open file. UI thread only.
#pragma once

#include <QWidget>
#include <functional>
#include <string>

#include "ui/document/document.h"
#include "ui/inspector/outline.h"

namespace rs {

class Saver : public QObject {
  Q_OBJECT

 public:
  /// Runs on another thread.
  using Content = std::function<Result<std::string>()>;

  Saver(const Document& document, QWidget* parent);

  void ask(const QString& name, const QString& filter, const Content& content);

 private:
  void write(const Path& path, const Content& content);
  void complain(const std::string& message);

  const Document& document_;
  QWidget* window_;
  Job writing_;
};

/// "record-7-image_encoded.png".
QString suggestedName(const LoadedRecord& record, const Target& target, const QString& suffix);

}  // namespace rs
