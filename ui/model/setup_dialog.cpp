#include "ui/model/setup_dialog.h"

#include <csignal>

#include <unistd.h>

#include "core/base/files.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

SetupDialog::SetupDialog(QWidget* parent)
    : QDialog(parent),
      state_(named(plainLabel("Installing TensorFlow's C library. This may take a few minutes."), "setupState")),
      close_(makeButton("closeSetup", "Cancel", "", [this] { reject(); })) {
  setWindowTitle("Install TensorFlow");
  setAttribute(Qt::WA_DeleteOnClose);
  log_->setReadOnly(true);
  log_->setFont(fixedFont());
  log_->setMaximumBlockCount(5000);
  setLayout(vbox({{log_, 1}, toolRow({{state_, 1}, close_})}));
  resize(720, 380);

  connect(&installer_, &QProcess::readyRead, this, [this] {
    while (installer_.canReadLine()) log_->appendPlainText(shown(installer_.readLine().trimmed().toStdString(), 2000));
  });
  connect(&installer_, &QProcess::finished, this,
          [this](int code, QProcess::ExitStatus status) { finish(status == QProcess::NormalExit && code == 0); });
  connect(&installer_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    log_->appendPlainText(installer_.program() + ": " + installer_.errorString());
    if (error == QProcess::FailedToStart) finish(false);
  });
  installer_.setProcessChannelMode(QProcess::MergedChannels);
  installer_.setStandardInputFile(QProcess::nullDevice());
  // In a group of its own, so that the downloads that it starts can be stopped with it.
  installer_.setChildProcessModifier([] { setsid(); });
  installer_.start(QFile::decodeName(helperProgram("install-tensorflow").c_str()), {});
}

SetupDialog::~SetupDialog() {
  installer_.disconnect(this);
  if (installer_.processId() <= 0) return;
  kill(-static_cast<pid_t>(installer_.processId()), SIGTERM);
  installer_.waitForFinished(40);
}

void SetupDialog::finish(bool succeeded) {
  if (installer_.bytesAvailable() > 0) log_->appendPlainText(shownLines(installer_.readAll().toStdString()));
  state_->setText(succeeded ? "TensorFlow is installed. You can run the model now."
                            : "TensorFlow could not be installed.");
  close_->setText("Close");
  if (succeeded) emit installed();
}

}  // namespace rs

#include "moc_setup_dialog.cpp"
