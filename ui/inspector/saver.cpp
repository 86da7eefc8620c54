#include "ui/inspector/saver.h"

#include <QFileDialog>
#include <QMessageBox>

#include "ui/document/strings.h"

namespace rs {

Saver::Saver(const Document& document, QWidget* parent) : QObject(parent), document_(document), window_(parent) {}

void Saver::ask(const QString& name, const QString& filter, const Content& content) {
  auto* dialog = new QFileDialog(window_, "Save as", {}, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->selectFile(name);
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, content](const QString& file) { write(localPath(file), content); });
  dialog->open();
}

void Saver::write(const Path& path, const Content& content) {
  writing_.start([this, path, content, dataset = document_.dataset()](const Job::Context& job) {
    const auto isTarget = [&](const ListedFile& file) {
      std::error_code absent;
      return std::filesystem::equivalent(file.path, path, absent);
    };
    const Status written = dataset && std::ranges::any_of(dataset->fileList().files, isTarget)
                               ? fail("{} is open, so it is not written over", path.string())
                               : content().and_then([&](const std::string& bytes) { return writeFile(path, bytes); });
    if (!written) job.post([this, message = written.error().message] { complain(message); });
  });
}

void Saver::complain(const std::string& message) {
  auto* box = new QMessageBox(QMessageBox::Warning, "Not saved", sentence(message), QMessageBox::Ok, window_);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

QString suggestedName(const LoadedRecord& record, const Target& target, const QString& suffix) {
  QString key = shown(target.key.value_or("field"), 60);
  for (QChar& letter : key) letter = letter.isLetterOrNumber() ? letter : '_';
  return QString("record-%1-%2.%3").arg(record.number).arg(key, suffix);
}

}  // namespace rs
