#include "ui/model/model_controls.h"

#include <QFileDialog>

#include "ui/document/strings.h"
#include "ui/widgets/actions.h"

namespace rs {

ModelControls::ModelControls(Workspace& workspace, QWidget* window)
    : QObject(window),
      workspace_(workspace),
      window_(window),
      choose_(makeAction(this, "chooseModel", "&Choose a model…", "model", QKeySequence("Ctrl+M"),
                         [this] { askForModel(); })),
      run_(makeAction(this, "run", "&Run on the selection", "play", QKeySequence("Ctrl+R"),
                      [this] { workspace_.model.run(workspace_.browsing.selection()); })),
      cancel_(makeAction(this, "cancelRun", "Ca&ncel the run", "stop", QKeySequence("Ctrl+."),
                         [this] { workspace_.model.cancel(); })) {
  signature_->setObjectName("signature");
  signature_->setAccessibleName("Signature");
  signature_->setToolTip("The signature to run");
  signature_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  signature_->setMaximumWidth(180);
  cancel_->setIconText("Cancel");
  connect(signature_, &QComboBox::activated, this,
          [this] { workspace_.model.chooseSignature(signature_->currentData().toByteArray().toStdString()); });
  connect(&workspace.model, &ModelSession::modelChanged, this, &ModelControls::showModel);
  connect(&workspace.model, &ModelSession::runChanged, this, &ModelControls::enableActions);
  connect(&workspace.browsing, &Browsing::selectionChanged, this, &ModelControls::enableActions);
}

void ModelControls::addTo(QMenu& menu) {
  menu.addActions({choose_, run_, cancel_});
}

void ModelControls::addTo(QToolBar& bar) {
  bar.addAction(choose_);
  signatureSlot_ = bar.addWidget(signature_);
  bar.addAction(run_);
  showModel();
}

void ModelControls::askForModel() {
  auto* dialog = new QFileDialog(window_, "Choose a SavedModel's folder", Settings().value("folders/model").toString());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::Directory);
  connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& folder) {
    Settings().setValue("folders/model", QFileInfo(folder).path());
    workspace_.model.choose(localPath(folder));
  });
  dialog->open();
}

void ModelControls::showModel() {
  const ModelSession& session = workspace_.model;
  signature_->clear();
  choose_->setIconText("Model…");
  if (const auto& model = session.model()) {
    // A version's folder is only a number.
    const std::string name = model->folder.filename();
    const bool isVersion = name.find_first_not_of("0123456789") == std::string::npos;
    choose_->setIconText(menuText(shown(isVersion ? model->folder.parent_path().filename().string() : name, 20)));
    choose_->setToolTip(tooltip(shown(model->folder.string()) + "\nChoose another model (Ctrl+M)"));
    for (const Signature& signature : model->signatures) {
      signature_->addItem(shown(signature.name, 60), QByteArray::fromStdString(signature.name));
      if (signature == session.signature()) signature_->setCurrentIndex(signature_->count() - 1);
    }
  }
  signatureSlot_->setVisible(signature_->count() > 0);
  enableActions();
}

void ModelControls::enableActions() {
  const ModelSession& session = workspace_.model;
  const std::uint64_t selected = workspace_.browsing.selectedCount();
  run_->setEnabled(session.model() && selected > 0 && !session.running());
  run_->setIconText(selected > 1 ? qt("Run on " + grouped(selected)) : "Run");
  run_->setToolTip(session.model() ? "Run the model on the selected records (Ctrl+R)" : "Choose a model first");
  cancel_->setEnabled(session.running());
}

}  // namespace rs
