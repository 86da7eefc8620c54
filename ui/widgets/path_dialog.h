// Asks for files or a folder to read. UI thread only.
#pragma once

#include <QWidget>
#include <cstdint>
#include <functional>

#include "core/base/files.h"

namespace rs {

struct PathQuestion {
  enum class Wanted : std::uint8_t { File, Files, Folder };

  QString title;
  Wanted wanted = Wanted::File;
  /// The setting that remembers where the last answer was. With none, the dialog starts in `folder`.
  const char* setting = nullptr;
  Path folder;
};

/// Returns at once. `use` gets at least one path, or is not called. No name is filtered out: formats are detected by
/// content.
void askForPaths(QWidget* parent, const PathQuestion& question, std::function<void(const QStringList&)> use);

}  // namespace rs
