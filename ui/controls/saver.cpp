#include "ui/controls/saver.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QStandardPaths>
#include <set>

#include "core/base/output.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr const char* kSavingFolder = "folders/saving";

Status refuseAnyInput(const Document& document, const QString& file) {
  const Status allowed = document.dataset() ? refuseInput(*document.dataset(), localPath(file)) : Status();
  return allowed ? refuseOverwrite(document.otherInputs(), localPath(file)) : allowed;
}

/// Does not ask whether to replace a file that will be refused anyway. A native dialog still asks.
class SaveDialog : public QFileDialog {
 public:
  SaveDialog(const Document& document, QWidget* parent, const QString& title, const QString& folder,
             const QString& filter)
      : QFileDialog(parent, title, folder, filter), document_(document) {}

 protected:
  void accept() override {
    setOption(DontConfirmOverwrite, !refuseAnyInput(document_, selectedFiles().value(0)));
    QFileDialog::accept();
  }

 private:
  const Document& document_;
};

}  // namespace

Saver::Saver(const Document& document, QWidget* parent) : QObject(parent), document_(document), window_(parent) {}

void Saver::ask(const QString& name, const QString& filter, const Content& content) {
  askForPath("Save as", name, filter, [this, content](const Path& path) { write(path, content); });
}

void Saver::askForPath(const QString& title, const QString& name, const QString& filter,
                       const std::function<void(const Path&)>& use) {
  auto* dialog = new SaveDialog(document_, window_, title, startingFolder(), filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(QFileInfo(name).completeSuffix());
  dialog->selectFile(name);
  connect(&document_, &Document::reset, dialog, &QDialog::reject);
  connect(dialog, &QFileDialog::fileSelected, this, [this, use](const QString& file) {
    if (const Status allowed = refuseAnyInput(document_, file); !allowed)
      return complain(sentence(allowed.error().message));
    Settings().setValue(kSavingFolder, QFileInfo(file).path());
    document_.project().remember(kSavingFolder, {QFileInfo(file).path().toStdString()});
    use(localPath(file));
  });
  dialog->open();
}

QString Saver::startingFolder() const {
  QString own = qt(document_.project().recalledOne(kSavingFolder));
  if (QFileInfo(own).isDir()) return own;
  std::set<Path> ofData;
  if (const DatasetPtr& dataset = document_.dataset()) {
    const std::vector<ListedFile>& files = dataset->fileList().files;
    for (const ListedFile* file : {&files.front(), &files.back()}) ofData.insert(file->path.parent_path());
  }
  for (const QString& folder :
       {Settings().value(kSavingFolder).toString(), QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation),
        QDir::homePath()}) {
    const auto isIt = [&](const Path& other) {
      std::error_code absent;
      return std::filesystem::equivalent(localPath(folder), other, absent);
    };
    if (QFileInfo(folder).isDir() && std::ranges::none_of(ofData, isIt)) return folder;
  }
  return QDir::tempPath();
}

void Saver::write(const Path& path, const Content& content) {
  writing_.start([this, path, content, dataset = document_.dataset()](const Job::Context&) {
    const Status written =
        (dataset ? refuseInput(*dataset, path) : Status()).and_then(content).and_then([&](const std::string& bytes) {
          return writeFile(path, bytes);
        });
    // Not through the job, which would drop it if another save has begun.
    if (written) return;
    QMetaObject::invokeMethod(this, "complain", Qt::QueuedConnection,
                              Q_ARG(QString, sentence(written.error().message)));
  });
}

void Saver::complain(const QString& message) {
  auto* box = new QMessageBox(QMessageBox::Warning, "Not saved", message, QMessageBox::Ok, window_);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace rs

#include "moc_saver.cpp"
