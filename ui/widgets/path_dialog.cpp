#include "ui/widgets/path_dialog.h"

#include <QFileDialog>
#include <array>

#include "ui/document/settings.h"

namespace rs {

void askForPaths(QWidget* parent, const PathQuestion& question, std::function<void(const QStringList&)> use) {
  constexpr std::array kModes{QFileDialog::ExistingFile, QFileDialog::ExistingFiles, QFileDialog::Directory};
  const char* setting = question.setting;
  const QString start =
      setting != nullptr ? Settings().value(setting).toString() : QFile::decodeName(question.folder.c_str());
  auto* dialog = new QFileDialog(parent, question.title, start);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(kModes.at(static_cast<std::size_t>(question.wanted)));
  QObject::connect(dialog, &QFileDialog::filesSelected, parent,
                   [setting, use = std::move(use)](const QStringList& paths) {
                     if (paths.empty()) return;
                     if (setting != nullptr) Settings().setValue(setting, QFileInfo(paths[0]).path());
                     use(paths);
                   });
  dialog->open();
}

}  // namespace rs
