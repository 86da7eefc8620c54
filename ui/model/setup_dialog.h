// Installs TensorFlow's C library as `recordscope setup` does, and shows what that prints. UI thread only.
#pragma once

#include <QDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>

#include "ui/widgets/labels.h"

namespace rs {

/// It starts at once. Closing it stops the installer.
class SetupDialog : public QDialog {
  Q_OBJECT

 public:
  explicit SetupDialog(QWidget* parent);
  ~SetupDialog() override;

 signals:
  void installed();

 private:
  void finish(bool succeeded);

  QLabel* state_;
  QPlainTextEdit* log_ = named(new QPlainTextEdit, "setupLog", "The installer's output");
  QPushButton* close_;
  QProcess installer_;
};

}  // namespace rs
