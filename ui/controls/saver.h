// Asks where to save something, and writes it in the background, never over an open file. UI thread only.
#pragma once

#include <QWidget>
#include <functional>
#include <string>

#include "ui/document/document.h"

namespace rs {

class Saver : public QObject {
  Q_OBJECT

 public:
  /// Runs on another thread.
  using Content = std::function<Result<std::string>()>;

  Saver(const Document& document, QWidget* parent);

  void ask(const QString& name, const QString& filter, const Content& content);
  /// For a caller that writes by itself.
  void askForPath(const QString& title, const QString& name, const QString& filter,
                  const std::function<void(const Path&)>& use);

 private:
  /// Never that of the data, unless the user has saved there from this dataset.
  [[nodiscard]] QString startingFolder() const;
  void write(const Path& path, const Content& content);
  Q_INVOKABLE void complain(const QString& message);

  const Document& document_;
  QWidget* window_;
  Job writing_;
};

}  // namespace rs
