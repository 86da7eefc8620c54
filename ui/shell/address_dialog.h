// Asks for an address, and completes it from the listings of its bucket. UI thread only.
#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QStringListModel>
#include <QTimer>

#include "core/storage/file_system.h"
#include "ui/document/job.h"
#include "ui/widgets/labels.h"

namespace rs {

class AddressDialog : public QDialog {
  Q_OBJECT
 public:
  enum class Role : std::uint8_t { Dataset, Model, Labels, Spec, Compared };

  /// It starts with `address`, and offers `recent` ones. It deletes itself when it closes.
  AddressDialog(const QString& address, QStringList recent, QWidget* window);

  void accept() override;

 signals:
  void chosen(const std::string& address, rs::AddressDialog::Role role);

 private:
  void listFolder();

  QStringList recent_;
  QLineEdit* address_ = named(new QLineEdit, "address", "Address");
  QComboBox* role_ = named(new QComboBox, "addressRole", "What it is");
  QLabel* remark_ = named(plainLabel(), "addressRemark");
  QStringListModel* completions_ = new QStringListModel(this);
  /// Whose entries `completions_` has, or is about to.
  std::string folder_;
  /// Asks for each folder only once.
  FileSystemPtr fileSystem_;
  QTimer pause_;
  Job listing_;
};

}  // namespace rs
