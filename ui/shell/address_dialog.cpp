#include "ui/shell/address_dialog.h"

#include <QCompleter>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QRegularExpression>

#include "core/dataset/places.h"
#include "core/storage/address.h"
#include "core/storage/remote/remote_file_system.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr const char* kAddressHint =
    "A file, a folder, a glob or name@N in a gs:// or s3:// bucket, or a file at https://. Your own credentials are "
    "used, as gcloud and aws find them.";

}  // namespace

AddressDialog::AddressDialog(const QString& address, QStringList recent, QWidget* window)
    : QDialog(window), recent_(std::move(recent)), fileSystem_(makeRemoteFileSystem()) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Open an address");
  address_->setText(address);
  address_->setPlaceholderText("gs://bucket/train@1024");
  address_->setMinimumWidth(fontMetrics().averageCharWidth() * 76);
  address_->setCompleter(new QCompleter(completions_, this));
  completions_->setStringList(recent_);
  role_->addItems({"Records", "A model", "A label file", "A parse spec", "Records to compare with"});
  remark_->setText(kAddressHint);
  remark_->setMinimumHeight(fontMetrics().lineSpacing() * 3);
  remark_->setAlignment(Qt::AlignTop);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  auto* form = new QFormLayout;
  form->addRow("&Address", address_);
  form->addRow("&It is", role_);
  setLayout(vbox({form, {remark_, 1}, buttons}, kStyleMargins, kStyleSpacing));

  pause_.setSingleShot(true);
  pause_.setInterval(150);
  connect(address_, &QLineEdit::textEdited, &pause_, qOverload<>(&QTimer::start));
  connect(address_->completer(), qOverload<const QString&>(&QCompleter::activated), &pause_,
          qOverload<>(&QTimer::start));
  connect(&pause_, &QTimer::timeout, this, &AddressDialog::listFolder);
  connect(buttons, &QDialogButtonBox::accepted, this, &AddressDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

/// Nothing is asked until a bucket's name has been ended with a slash, so no half-typed name reaches a server.
void AddressDialog::listFolder() {
  static constexpr std::size_t kMaxCompletions = 20'000;
  static const QRegularExpression kFolder(R"(^(?:gs|s3)://[^/]+/(?:[^*?\[{]*/)?)");
  const std::string folder = kFolder.match(address_->text().trimmed()).captured().toStdString();
  if (std::exchange(folder_, folder) == folder) return;
  remark_->setText(kAddressHint);
  if (folder.empty()) return completions_->setStringList(recent_);
  listing_.start([this, folder, fileSystem = fileSystem_](const Job::Context& job) {
    const auto entries = fileSystem->list(folder, job.stop);
    if (!entries) return job.post([this, why = sentence(entries.error().message)] { remark_->setText(why); });
    QStringList names;
    for (const Path& entry : std::span(*entries).first(std::min(entries->size(), kMaxCompletions))) {
      const bool isFolder = fileSystem->stat(entry, job.stop).value_or(FileStatus()).isFolder;
      names << QString::fromStdString(entry) + (isFolder ? "/" : "");
    }
    names.sort();
    job.post([this, names] {
      completions_->setStringList(names);
      address_->completer()->setCompletionPrefix(address_->text().trimmed());
      if (address_->hasFocus()) address_->completer()->complete();
    });
  });
}

void AddressDialog::accept() {
  const std::string address = address_->text().trimmed().toStdString();
  if (!isAddress(address)) return remark_->setText("An address starts with gs://, s3://, https:// or http://.");
  const auto choose = [this, address](Role role) {
    emit chosen(address, role);
    QDialog::accept();
  };
  const auto role = static_cast<Role>(role_->currentIndex());
  if (role != Role::Dataset || address.starts_with("http") || address.find_first_of("*?[@") != std::string::npos)
    return choose(role);
  // A model that was taken for records would close those that are open.
  pause_.stop();
  remark_->setText("Looking…");
  listing_.start([address, choose, fileSystem = fileSystem_](const Job::Context& job) {
    const bool isModel = isFile(*fileSystem, Path(address) / "saved_model.pb", job.stop);
    job.post([choose, isModel] { choose(isModel ? Role::Model : Role::Dataset); });
  });
}

}  // namespace rs

#include "moc_address_dialog.cpp"
