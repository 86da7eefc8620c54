#include "ui/model/model_controls.h"

#include <QToolButton>

#include "ui/document/browsing.h"
#include "ui/document/sorting.h"
#include "ui/document/strings.h"
#include "ui/model/run_questions.h"
#include "ui/model/setup_dialog.h"
#include "ui/widgets/actions.h"

namespace rs {
namespace {

constexpr const char* kModelFolder = "folders/model";

}  // namespace

ModelControls::ModelControls(Document& document, Browsing& browsing, Sorting& sorting, ModelSession& model,
                             const TaskSource& tasks, QWidget* window)
    : QObject(window),
      choose(makeAction(
          this, "chooseModel", "&Choose a model…", "model", QKeySequence("Ctrl+M"),
          [this] { askForModel("Choose the folder of a SavedModel or a checkpoint", PathQuestion::Wanted::Folder); })),
      runListed(makeAction(this, "runListed", "Run on the &listed records", "play", QKeySequence("Ctrl+Shift+R"),
                           [this] { model_.run(browsing_.unsortedRows()->records()); })),
      saveResults(
          makeAction(this, "savePredictions", "&Save the predictions…", "export", {},
                     [this] { export_->ask(model_.results()->records().among(browsing_.unsortedRows()->records())); })),
      document_(document),
      browsing_(browsing),
      model_(model),
      window_(window),
      export_(std::make_unique<PredictionExport>(document, model, tasks, window)),
      chooseFile_(makeAction(this, "chooseModelFile", "Choose a model by its f&ile…",
                             [this] {
                               askForModel("Choose a checkpoint's .meta file, or a saved_model.pb",
                                           PathQuestion::Wanted::File);
                             })),
      close_(makeAction(this, "closeModel", "Close the &model",
                        [this] {
                          document_.project().remember("model", {});
                          model_.close();
                        })),
      run_(makeAction(this, "run", "&Run on the selection", "play", QKeySequence("Ctrl+R"),
                      [this] { model_.run(browsing_.selection()); })),
      runAll_(
          makeAction(this, "runAll", "Run on &all records", [this] { model_.run(document_.dataset()->allRecords()); })),
      runIntoFile_(makeAction(this, "runIntoFile", "Run into a &file…",
                              [this] { export_->ask(browsing_.unsortedRows()->records()); })),
      cancel_(makeAction(this, "cancelRun", "Ca&ncel the run", "stop", QKeySequence("Ctrl+."),
                         [this] { model_.cancel(); })),
      forget_(makeAction(this, "forgetPredictions", "For&get the predictions",
                         [this] {
                           model_.forgetResults();
                           model_.other()->forgetResults();
                         })),
      loadOps_(makeAction(this, "loadOps", "Load an &op library…", [this] { askForOps(); })),
      install_(makeAction(this, "installTensorFlow", "Install &TensorFlow", [this] { install(); })) {
  signature_->setToolTip("The signature to run");
  signature_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  signature_->setMaximumWidth(130);
  saveResults->setIconText("Save…");
  connect(signature_, &QComboBox::activated, this, [this] {
    const std::string name = signature_->currentData().toByteArray().toStdString();
    if (name != model_.choices().signature) model_.chooseSignature(name);
  });
  connect(&model, &ModelSession::questionRaised, this,
          [this](const RunQuestion& question, const std::function<void()>& resume) {
            askRunQuestion(window_, model_, question, resume);
          });
  connect(export_.get(), &PredictionExport::told, this, &ModelControls::told);
  connect(&export_->task(), &UserTask::changed, this, &ModelControls::enableActions);
  connect(&model, &ModelSession::modelChanged, this, &ModelControls::showModel);
  connect(&model, &ModelSession::runChanged, this, &ModelControls::enableActions);
  // A filter or an order that is chosen during a run is to see all the results so far.
  connect(&browsing, &Browsing::scopeChanged, &model, &ModelSession::provideColumns, Qt::QueuedConnection);
  connect(&sorting, &Sorting::keyChanged, &model, &ModelSession::provideColumns, Qt::QueuedConnection);
  connect(&document, &Document::stateChanged, this, &ModelControls::enableActions);
  connect(&browsing, &Browsing::selectionChanged, this, &ModelControls::enableActions);
  connect(&browsing, &Browsing::rowsChanged, this, &ModelControls::enableActions);
}

void ModelControls::addTo(QMenu& menu) {
  QAction* second =
      makeAction(this, "chooseSecondModel", "Compare with a secon&d model…", [this] { choose->trigger(); });
  second->setEnabled(close_->isEnabled());
  connect(close_, &QAction::enabledChanged, second, &QAction::setEnabled);
  menu.addActions({choose, chooseFile_, second, loadOps_, close_});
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
    model_.choose(localPath(paths[0]));
    emit chosen();
  });
}

void ModelControls::askForOps() {
  askForPaths(window_, {.title = "Choose a library of custom ops (.so)", .setting = kModelFolder},
              [this](const QStringList& paths) {
                const Path library = localPath(paths[0]);
                model_.addOpLibrary(library);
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
  signature_->clear();
  choose->setIconText("Model…");
  choose->setToolTip("Choose a model (Ctrl+M)");
  if (const auto& model = model_.model()) {
    choose->setIconText(menuText(shown(model_.name().substr(0, model_.name().find('/')), 14)));
    choose->setToolTip(
        tooltip(shown(model->origin().string()) + "\nChoose another model, to compare with this one (Ctrl+M)"));
    for (const Signature& signature : model->signatures) {
      signature_->addItem(shown(signature.name, 60), QByteArray::fromStdString(signature.name));
      if (signature.name == model_.choices().signature) signature_->setCurrentIndex(signature_->count() - 1);
    }
  }
  signatureSlot_->setVisible(signature_->count() > 1 && model_.model()->kind == Model::Kind::SavedModel);
  enableActions();
}

void ModelControls::enableActions() {
  const DatasetPtr& dataset = document_.dataset();
  const bool idle = model_.model() && dataset && !model_.running() && !export_->task().busy();
  const bool indexed = idle && document_.state() != Document::State::Indexing;
  const std::uint64_t selected = browsing_.selectedCount();
  const std::uint64_t listed = browsing_.rows().records().size();
  run_->setEnabled(idle && selected > 0);
  run_->setIconText(selected > 0 ? qt("Run on " + grouped(selected)) : "Run");
  run_->setToolTip(model_.model() ? "Run the model on the selected records (Ctrl+R)" : "Choose a model first");
  runListed->setEnabled(indexed && listed > 0 && browsing_.search() != Browsing::Search::Running);
  runListed->setIconText(qt(browsing_.isNarrowed() || (dataset && !dataset->complete())
                                ? "Run on the " + grouped(listed) + " listed"
                                : "Run on all " + grouped(listed)));
  runListed->setVisible(dataset != nullptr);
  runIntoFile_->setEnabled(runListed->isEnabled());
  runAll_->setEnabled(indexed && dataset->recordCount() > 0);
  cancel_->setEnabled(model_.running());
  saveResults->setEnabled(idle && model_.hasResults());
  forget_->setEnabled(model_.hasResults());
  for (QAction* action : {loadOps_, close_}) action->setEnabled(model_.model().has_value());
}

}  // namespace rs

#include "moc_model_controls.cpp"
