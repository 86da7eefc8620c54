#include "ui/shell/main_window.h"

#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QVBoxLayout>

#include "core/diagnose/container_rules.h"
#include "ui/document/strings.h"
#include "ui/export/exporting.h"
#include "ui/files/files_panel.h"
#include "ui/filter/filter_bar.h"
#include "ui/filter/filter_help.h"
#include "ui/findings/findings_panel.h"
#include "ui/findings/survey_actions.h"
#include "ui/gallery/gallery_panel.h"
#include "ui/inspector/inspector.h"
#include "ui/model/model_controls.h"
#include "ui/model/model_panel.h"
#include "ui/model/prediction_strip.h"
#include "ui/profile/profile_panel.h"
#include "ui/records/record_table.h"
#include "ui/shell/scope_bar.h"
#include "ui/shell/status_line.h"
#include "ui/shell/tab_order.h"
#include "ui/shell/tools_panel.h"
#include "ui/shell/welcome_page.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/record_copier.h"

namespace rs {

MainWindow::MainWindow()
    : opening_(new Opening(workspace_, this)),
      modelControls_(new ModelControls(workspace_, this)),
      surveyActions_(new SurveyActions(workspace_, this)),
      exporting_(new Exporting(workspace_, this)) {
  new RecordCopier(workspace_, this);
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  buildPages();
  buildMenus();
  buildToolBar();
  setStatusBar(new StatusLine(workspace_, findChildren<Errand*>()));

  const Settings settings;
  resize(1280, 720);
  restoreGeometry(settings.value("window/geometry").toByteArray());
  splitter_->setSizes({790, 490});
  splitter_->restoreState(settings.value("window/splitter").toByteArray());

  connect(&workspace_.document, &Document::stateChanged, this, &MainWindow::showDocument);
  connect(&workspace_.document, &Document::datasetChanged, this, &MainWindow::showDamage);
  connect(&workspace_.document, &Document::datasetChanged, this, &MainWindow::tellOfRenumbering);
  connect(&workspace_.browsing, &Browsing::recordNotFound, this, &MainWindow::fail);
  connect(&workspace_.browsing, &Browsing::navigated, this, &MainWindow::showListing);
  connect(&workspace_.browsing, &Browsing::filterDropped, this, [this](std::uint64_t record) {
    failureBanner_->say(Severity::Note,
                        qt("Record " + grouped(record) + " does not match, so the filter was cleared."));
  });
  connect(&workspace_.browsing, &Browsing::navigated, failureBanner_, &QWidget::hide);
  connect(&workspace_.filtering, &Filtering::textChanged, this, &MainWindow::showFilterError);
  connect(&workspace_.sorting, &Sorting::failed, this, &MainWindow::fail);
  connect(&workspace_.columns, &ColumnLayout::broughtToFront, this, [this] { tabs_->setCurrentIndex(0); });
  connect(exporting_, &Exporting::told, this,
          [this](Severity severity, const QString& text) { outputBanner_->say(severity, text); });
  connect(exporting_, &Exporting::wroteDataset, this, [this](const QString& text, const QString& path) {
    outputBanner_->say(Severity::Note, text, "Open it", [this, path] { opening_->openPaths({path}); });
  });
  connect(tools_, &ToolsPanel::failed, this, &MainWindow::failed);
  followModel();
  followSurvey();
  Job::setFailureHandler([this](const QString& cause) { fail("Some work could not be finished: " + cause); });
  showDocument();
}

MainWindow::~MainWindow() {
  Job::setFailureHandler({});
  // A panel may be waiting for its turn to run the model.
  workspace_.model.cancel();
  delete modelControls_;
  // The panels use the workspace, which as a member would go before them.
  workspace_.document.disconnect(this);
  delete takeCentralWidget();
  delete statusBar();
  delete presentation_;
  delete filterBar_;
  delete surveyActions_;
  delete exporting_;
}

void MainWindow::buildPages() {
  tabs_->setObjectName("views");
  tabs_->setDocumentMode(true);
  addView("records", "Records", "table", makeRecordsPanel(workspace_));
  addView("gallery", "Gallery", "grid", new GalleryPanel(workspace_));
  addView("profile", "Profile", "chart", new ProfilePanel(workspace_));
  addView("findings", "Findings", "search", new FindingsPanel(workspace_));
  addView("model", "Model", "model", new ModelPanel(workspace_, *modelControls_));
  addView("files", "Files", "folder", new FilesPanel(workspace_));
  tools_ = new ToolsPanel(workspace_, *specBanner_, *outputBanner_);
  addView("tools", "Tools", "code", tools_);
  connect(tools_, &ToolsPanel::called, this, [this] {
    std::ignore = showView("tools");
    arrangePanes();
  });
  listing_ = tabs_->widget(0);
  connect(tabs_, &QTabWidget::currentChanged, this, [this](int tab) {
    if (const QVariant view = tabs_->widget(tab)->property("view"); view == "records" || view == "gallery")
      listing_ = tabs_->widget(tab);
    arrangePanes();
  });
  predictionStrip_ = new PredictionStrip(workspace_);
  predictionStrip_->hide();
  auto* left = new QSplitter(Qt::Vertical);
  left->addWidget(tabs_);
  left->addWidget(predictionStrip_);
  left->setStretchFactor(0, 1);
  left->setCollapsible(0, false);
  splitter_->addWidget(left);
  inspector_ = new Inspector(workspace_);
  splitter_->addWidget(inspector_);
  splitter_->setObjectName("panes");
  splitter_->setChildrenCollapsible(false);
  splitter_->setStretchFactor(0, 3);
  splitter_->setStretchFactor(1, 2);
  pages_->addWidget(new WelcomePage(*opening_));
  pages_->addWidget(splitter_);

  auto* centre = new QWidget;
  auto* layout = new QVBoxLayout(centre);
  layout->setContentsMargins({});
  layout->setSpacing(1);
  layout->addWidget(filterBanner_);
  layout->addWidget(datasetBanner_);
  layout->addWidget(failureBanner_);
  layout->addWidget(labelsBanner_);
  layout->addWidget(specBanner_);
  layout->addWidget(new ScopeBar(workspace_));
  layout->addWidget(pages_, 1);
  // Below, so that news of a copy or an export does not move the tabs from under the pointer.
  layout->addWidget(outputBanner_);
  setCentralWidget(centre);
}

void MainWindow::addView(const char* name, const QString& title, std::string_view iconName, QWidget* panel) {
  panel->setProperty("view", name);
  const int tab = tabs_->addTab(panel, icon(iconName), title);
  connect(panel, &QWidget::windowTitleChanged, this, [this, tab](const QString& now) { tabs_->setTabText(tab, now); });
  connect(panel, &QWidget::windowIconChanged, this, [this, tab](const QIcon& now) { tabs_->setTabIcon(tab, now); });
}

/// A profile and a comparison are of no one record, and have details of their own for that room.
void MainWindow::arrangePanes() {
  const QWidget* front = tabs_->currentWidget();
  const bool isWide = front == tools_ ? tools_->isWide() : front->property("view") == "profile";
  inspector_->setVisible(!isWide && workspace_.document.state() != Document::State::Empty);
  predictionStrip_->setVisible(front == listing_ && workspace_.model.hasResults());
}

void MainWindow::trySpec(const Path& path) {
  tools_->trySpec(path);
}

Status MainWindow::showView(const QString& name) {
  QStringList names;
  for (int tab = 0; tab < tabs_->count(); ++tab) names << tabs_->widget(tab)->property("view").toString();
  if (!names.contains(name))
    return rs::fail("there is no view {}; there are {}", ticked(name.toStdString()), names.join(", ").toStdString());
  tabs_->setCurrentIndex(static_cast<int>(names.indexOf(name)));
  tabs_->currentWidget()->setFocus();
  return {};
}

void MainWindow::showListing() {
  back_->setEnabled(workspace_.browsing.canGoBack());
  const bool leavesTab = workspace_.browsing.isNarrowed() && tabs_->currentWidget() != listing_;
  narrowedFrom_ = leavesTab ? tabs_->currentWidget() : nullptr;
  if (leavesTab) tabs_->setCurrentWidget(listing_);
}

void MainWindow::goBack() {
  QWidget* const from = narrowedFrom_;
  workspace_.browsing.back();
  if (from != nullptr) tabs_->setCurrentWidget(from);
}

void MainWindow::followModel() {
  ModelSession& model = workspace_.model;
  connect(&model, &ModelSession::failed, this, [this](const QString& why, ModelFailure::Remedy remedy) {
    fail(why);
    if (QAction* action = modelControls_->actionFor(remedy)) failureBanner_->alsoOffer(action);
  });
  connect(&model, &ModelSession::modelChanged, this, [this] {
    failureBanner_->hide();
    // A model can be read, tried on text and exported with no data.
    if (pages_->currentWidget() == splitter_) return;
    pages_->setCurrentWidget(splitter_);
    std::ignore = showView("model");
  });
  connect(&model, &ModelSession::runChanged, this, [this, &model] {
    if (model.running() && model.answered() == 0) failureBanner_->hide();
  });
  connect(&model, &ModelSession::resultsChanged, this, &MainWindow::arrangePanes);
  connect(modelControls_, &ModelControls::chosen, this, [this] { std::ignore = showView("model"); });
  connect(modelControls_, &ModelControls::installed, failureBanner_, &QWidget::hide);
  connect(modelControls_, &ModelControls::told, this,
          [this](Severity severity, const QString& text) { outputBanner_->say(severity, text); });
}

void MainWindow::followSurvey() {
  SurveySession& survey = workspace_.survey;
  connect(&survey.labels, &Labelling::failed, this, &MainWindow::fail);
  connect(&survey.labels, &Labelling::changed, labelsBanner_, &QWidget::hide);
  connect(&survey.labels, &Labelling::offerChanged, this, &MainWindow::offerLabels);
  connect(&survey.findings, &FindingBoard::noneMarked, this,
          [this] { failureBanner_->say(Severity::Note, "None of the listed records is marked."); });
}

/// Once for each dataset; after that the File menu has the offer.
void MainWindow::offerLabels() {
  const std::optional<Path> offer = workspace_.survey.labels.offer();
  Settings settings(workspace_.document.names());
  if (!offer || settings.contains("labelsOffered")) return;
  settings.setValue("labelsOffered", true);
  labelsBanner_->say(Severity::Note,
                     shown(offer->filename().string()) + " lies beside the data, and may name its classes.", "Use it",
                     [this, path = *offer] { workspace_.survey.labels.open(path); });
}

void MainWindow::showFilterError() {
  Filtering& filtering = workspace_.filtering;
  const std::optional<FilterError>& error = filtering.error();
  if (!error) return filterBanner_->hide();
  const std::string mended =
      std::string(filtering.text()).replace(error->begin, error->end - error->begin, error->replacement);
  filterBanner_->say(Severity::Error, filterErrorText(filtering.text(), *error),
                     error->replacement.empty() ? "" : "Use " + menuText(shown(error->replacement, 40)),
                     [&filtering, mended] { filtering.apply(mended, Filtering::Among::Scope); });
}

void MainWindow::goToTyped() {
  bool isNumber = false;
  const std::uint64_t record = goTo_->text().remove(',').remove('#').remove('_').remove(' ').toULongLong(&isNumber);
  failureBanner_->hide();
  if (!isNumber) return fail("“" + goTo_->text() + "” is not a record number. Records are numbered from 0.");
  goTo_->clear();
  workspace_.browsing.goToRecord(record);
  if (tabs_->currentWidget() == listing_) listing_->setFocus();
}

void MainWindow::showDocument() {
  Document& document = workspace_.document;
  const Document::State state = document.state();
  const bool hasDataset = state != Document::State::Empty && state != Document::State::Failed;
  setWindowTitle(hasDataset ? datasetTitle(document.names()) + " — recordscope" : "recordscope");
  for (QAction* action : needDataset_) action->setEnabled(hasDataset);
  filterBar_->setEnabled(hasDataset);
  goTo_->setEnabled(hasDataset);
  back_->setEnabled(workspace_.browsing.canGoBack());
  if (const int page = hasDataset ? 1 : 0; page != pages_->currentIndex() || !isVisible()) {
    pages_->setCurrentIndex(page);
    (hasDataset ? tabs_->currentWidget() : pages_->currentWidget())->setFocus();
  }
  arrangePanes();
  const auto reload = [&document] { document.reload(); };
  if (state == Document::State::Empty) {
    datasetBanner_->hide();
    failureBanner_->hide();
    outputBanner_->hide();
    damageTold_.clear();
    renumberingTold_ = false;
  } else if (state == Document::State::Failed) {
    fail(sentence(document.problem()));
  } else if (state == Document::State::Changed) {
    datasetBanner_->say(Severity::Error, sentence(document.problem()) + " What is shown may be out of date.", "Reload",
                        reload);
  } else if (state == Document::State::Open && !document.dataset()->complete()) {
    datasetBanner_->say(Severity::Warning, "Indexing was cancelled, so these are only the first records.", "Reload",
                        reload);
  }
}

void MainWindow::showDamage() {
  const Dataset& dataset = *workspace_.document.dataset();
  if (!dataset.complete()) return;
  std::vector<Finding> findings = fileSetFindings(dataset);
  std::size_t faultyFiles = 0;
  for (std::size_t shard = 0; shard < dataset.shards().size(); ++shard) {
    if (healthOf(dataset.shard(shard)).severity != Severity::Note && faultyFiles++ == 0) {
      findings.insert(findings.begin(), shardFindings(dataset, shard).front());
    }
  }
  if (findings.empty()) datasetBanner_->hide();
  // A growing file is cut off at a new place every moment; a dismissed banner must not return for that.
  const QString gist = findings.empty() ? QString() : qt(findings[0].rule + findings[0].file.value_or(""));
  if (findings.empty() || (std::exchange(damageTold_, gist) == gist && datasetBanner_->isHidden())) return;
  QString text =
      shown(findings[0].message).remove(shown(Path(findings[0].file.value_or("")).remove_filename().string()));
  if (faultyFiles > 1)
    text += qt(fmt::format(" {} faults too.", counted(faultyFiles - 1, "other file has", "other files have")));
  datasetBanner_->say(findings[0].severity, text, "Details", [this, records = findings[0].records.first(1)] {
    if (!records.empty()) workspace_.browsing.goToRecord(records[0]);
    std::ignore = showView("files");
  });
  if (findings[0].offset && dataset.recordCount() > 0) datasetBanner_->alsoOffer(exporting_->salvage);
}

void MainWindow::tellOfRenumbering(const DatasetPtr& before) {
  if (!before || !numbersMoved(*before, *workspace_.document.dataset()) || std::exchange(renumberingTold_, true))
    return;
  outputBanner_->say(Severity::Note,
                     "A file has grown, so the records after it have new numbers. Each time that happens, predictions, "
                     "a spec's result and a comparison are cleared.");
}

void MainWindow::fail(const QString& why) {
  failureBanner_->say(Severity::Error, why);
  emit failed(why);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) return;
  // Accepting a proposed move would tell the file manager to delete the original.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  QStringList paths;
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  if (!workspace_.document.dataset() || !tools_->takeDrop(paths)) opening_->openPaths(paths);
}

bool MainWindow::focusNextPrevChild(bool next) {
  return focusNeighbour(*this, next);
}

void MainWindow::askBeforeQuitting() {
  auto* box =
      new QMessageBox(QMessageBox::Warning, "Quit", "A file is still being written. If you quit, it is not kept.",
                      QMessageBox::NoButton, this);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setDefaultButton(box->addButton("Keep writing", QMessageBox::RejectRole));
  QPushButton* quit = box->addButton("Quit", QMessageBox::DestructiveRole);
  quit->setObjectName("quitAnyway");
  connect(quit, &QPushButton::clicked, this, [this] {
    quitsAnyway_ = true;
    QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
  });
  box->open();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!quitsAnyway_ && std::ranges::any_of(findChildren<Errand*>(), &Errand::isWriting)) {
    event->ignore();
    return askBeforeQuitting();
  }
  Settings settings;
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/splitter", splitter_->saveState());
}

}  // namespace rs
