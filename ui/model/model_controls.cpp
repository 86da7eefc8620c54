#include "ui/model/model_controls.h"

#include <QToolButton>

#include "ui/document/strings.h"
#include "ui/model/run_questions.h"
#include "ui/model/setup_dialog.h"
#include "ui/widgets/actions.h"

namespace rs {
namespace {

constexpr const char* kModelFolder = "folders/model";

}  // namespace

ModelControls::ModelControls(Workspace& workspace, QWidget* window)
    : QObject(window),
      choose(makeAction(
          this, "chooseModel", "&Choose a model…", "model", QKeySequence("Ctrl+M"),
          [this] { askForModel("Choose the folder of a SavedModel or a checkpoint", PathQuestion::Wanted::Folder); })),
      runListed(makeAction(this, "runListed", "Run on the &listed records", "play", QKeySequence("Ctrl+Shift+R"),
                           [this] { workspace_.model.run(workspace_.browsing.unsortedRows()->records()); })),
      saveResults(makeAction(this, "savePredictions", "&Save the predictions…", "export", {},
                             [this] { export_->ask(workspace_.model.results()->records()); })),
      workspace_(workspace),
      window_(window),
      export_(std::make_unique<PredictionExport>(workspace, window)),
      chooseFile_(makeAction(this, "chooseModelFile", "Choose a model by its f&ile…", "", {},
                             [this] {
                               askForModel("Choose a checkpoint's .meta file, or a saved_model.pb",
                                           PathQuestion::Wanted::File);
                             })),
      close_(makeAction(this, "closeModel", "Close the &model", "", {}, [this] { workspace_.model.close(); })),
      run_(makeAction(this, "run", "&Run on the selection", "play", QKeySequence("Ctrl+R"),
                      [this] { workspace_.model.run(workspace_.browsing.selection()); })),
      runAll_(makeAction(this, "runAll", "Run on &all records", "", {},
                         [this] { workspace_.model.run(workspace_.document.dataset()->allRecords()); })),
      runIntoFile_(makeAction(this, "runIntoFile", "Run into a &file…", "", {},
                              [this] { export_->ask(workspace_.browsing.unsortedRows()->records()); })),
      cancel_(makeAction(this, "cancelRun", "Ca&ncel the run", "stop", QKeySequence("Ctrl+."),
                         [this] { workspace_.model.cancel(); })),
      forget_(makeAction(this, "forgetPredictions", "For&get the predictions", "", {},
                         [this] { workspace_.model.forgetResults(); })),
      loadOps_(makeAction(this, "loadOps", "Load an &op library…", "", {}, [this] { askForOps(); })),
      install_(makeAction(this, "installTensorFlow", "Install &TensorFlow", "", {}, [this] { install(); })) {
  signature_->setObjectName("signature");
  signature_->setAccessibleName("Signature");
  signature_->setToolTip("The signature to run");
  signature_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  signature_->setMaximumWidth(180);
  saveResults->setIconText("Save…");
  connect(signature_, &QComboBox::activated, this, [this] {
    const std::string name = signature_->currentData().toByteArray().toStdString();
    if (name != workspace_.model.choices().signature) workspace_.model.chooseSignature(name);
  });
  connect(&workspace.model, &ModelSession::questionRaised, this,
          [this](const RunQuestion& question, const std::function<void()>& resume) {
            askRunQuestion(window_, workspace_.model, question, resume);
          });
  connect(export_.get(), &PredictionExport::told, this, &ModelControls::told);
  connect(&export_->task(), &UserTask::changed, this, &ModelControls::enableActions);
  connect(&workspace.model, &ModelSession::modelChanged, this, &ModelControls::showModel);
  connect(&workspace.model, &ModelSession::runChanged, this, &ModelControls::enableActions);
  // A filter or an order that is chosen during a run is to see all the results so far.
  connect(&workspace.browsing, &Browsing::scopeChanged, &workspace.model, &ModelSession::provideColumns,
          Qt::QueuedConnection);
  connect(&workspace.sorting, &Sorting::keyChanged, &workspace.model, &ModelSession::provideColumns,
          Qt::QueuedConnection);
  connect(&workspace.document, &Document::stateChanged, this, &ModelControls::enableActions);
  connect(&workspace.browsing, &Browsing::selectionChanged, this, &ModelControls::enableActions);
  connect(&workspace.browsing, &Browsing::rowsChanged, this, &ModelControls::enableActions);
}

void ModelControls::addTo(QMenu& menu) {
  menu.addActions({choose, chooseFile_, loadOps_, close_});
  menu.addSeparator();
  menu.addActions({run_, runListed, runAll_, runIntoFile_, cancel_});
  menu.addSeparator();
  menu.addActions({saveResults, forget_});
}

void ModelControls::addTo(QToolBar& bar) {
  bar.addAction(choose);
  signatureSlot_ = bar.addWidget(signature_);
  bar.addAction(run_);
  auto* button = qobject_cast<QToolButton*>(bar.widgetForAction(run_));
  auto* more = new QMenu(button);
  more->addActions({run_, runListed, runAll_, runIntoFile_});
  button->setMenu(more);
  button->setPopupMode(QToolButton::MenuButtonPopup);
  showModel();
}

QAction* ModelControls::actionFor(Remedy remedy) const {
  if (remedy == Remedy::InstallTensorFlow) return install_;
  return remedy == Remedy::LoadOps ? loadOps_ : nullptr;
}

void ModelControls::askForModel(const QString& title, PathQuestion::Wanted wanted) {
  askForPaths(window_, {title, wanted, kModelFolder}, [this](const QStringList& paths) {
    workspace_.model.choose(localPath(paths[0]));
    emit chosen();
  });
}

void ModelControls::askForOps() {
  askForPaths(window_, {.title = "Choose a library of custom ops (.so)", .setting = kModelFolder},
              [this](const QStringList& paths) {
                const Path library = localPath(paths[0]);
                workspace_.model.addOpLibrary(library);
                emit told(Severity::Note,
                          shown(library.filename().string()) + " will be loaded when the model next runs.");
              });
}

void ModelControls::install() {
  auto* dialog = window_->findChild<SetupDialog*>();
  if (dialog == nullptr) {
    dialog = new SetupDialog(window_);
    connect(dialog, &SetupDialog::installed, this, &ModelControls::installed);
  }
  dialog->show();
  dialog->raise();
}

void ModelControls::showModel() {
  const ModelSession& session = workspace_.model;
  signature_->clear();
  choose->setIconText("Model…");
  choose->setToolTip("Choose a model (Ctrl+M)");
  if (const auto& model = session.model()) {
    // A version's folder is only a number.
    const std::string name = model->folder.filename();
    const bool isVersion = name.find_first_not_of("0123456789") == std::string::npos;
    choose->setIconText(menuText(shown(isVersion ? model->folder.parent_path().filename().string() : name, 20)));
    choose->setToolTip(tooltip(shown(model->folder.string()) + "\nChoose another model (Ctrl+M)"));
    for (const Signature& signature : model->signatures) {
      signature_->addItem(shown(signature.name, 60), QByteArray::fromStdString(signature.name));
      if (signature.name == session.choices().signature) signature_->setCurrentIndex(signature_->count() - 1);
    }
  }
  signatureSlot_->setVisible(signature_->count() > 0 && session.model()->kind == Model::Kind::SavedModel);
  enableActions();
}

void ModelControls::enableActions() {
  const ModelSession& session = workspace_.model;
  const Browsing& browsing = workspace_.browsing;
  const DatasetPtr& dataset = workspace_.document.dataset();
  const bool idle = session.model() && dataset && !session.running() && !export_->task().busy();
  const bool indexed = idle && workspace_.document.state() != Document::State::Indexing;
  const std::uint64_t selected = browsing.selectedCount();
  const std::uint64_t listed = browsing.rows().records().size();
  run_->setEnabled(idle && selected > 0);
  run_->setIconText(selected > 0 ? qt("Run on " + grouped(selected)) : "Run");
  run_->setToolTip(session.model() ? "Run the model on the selected records (Ctrl+R)" : "Choose a model first");
  runListed->setEnabled(indexed && listed > 0 && browsing.search() != Browsing::Search::Running);
  runListed->setIconText(
      qt(browsing.isNarrowed() ? "Run on the " + grouped(listed) + " listed" : "Run on all " + grouped(listed)));
  runListed->setVisible(dataset != nullptr);
  runIntoFile_->setEnabled(runListed->isEnabled());
  runAll_->setEnabled(indexed && dataset->recordCount() > 0);
  cancel_->setEnabled(session.running());
  saveResults->setEnabled(idle && session.hasResults());
  forget_->setEnabled(session.hasResults());
  for (QAction* action : {loadOps_, close_}) action->setEnabled(session.model().has_value());
}

}  // namespace rs

#include "moc_model_controls.cpp"
