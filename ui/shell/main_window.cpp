#include "ui/shell/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QRegularExpression>

#include "core/scans/scan_file.h"
#include "core/storage/address.h"
#include "ui/controls/record_copier.h"
#include "ui/document/strings.h"
#include "ui/export/exporting.h"
#include "ui/files/files_panel.h"
#include "ui/filter/filter_bar.h"
#include "ui/findings/analysis_actions.h"
#include "ui/findings/findings_panel.h"
#include "ui/findings/near_copy_search.h"
#include "ui/gallery/gallery_panel.h"
#include "ui/groups/groups_panel.h"
#include "ui/inspector/inspector.h"
#include "ui/model/model_controls.h"
#include "ui/model/model_panel.h"
#include "ui/model/prediction_strip.h"
#include "ui/objects/objects_panel.h"
#include "ui/profile/profile_panel.h"
#include "ui/records/record_table.h"
#include "ui/repair/repair_panel.h"
#include "ui/review/review_actions.h"
#include "ui/review/tag_strip.h"
#include "ui/shell/address_dialog.h"
#include "ui/shell/describing.h"
#include "ui/shell/fetching.h"
#include "ui/shell/notices.h"
#include "ui/shell/resuming.h"
#include "ui/shell/scope_bar.h"
#include "ui/shell/status_line.h"
#include "ui/shell/tab_order.h"
#include "ui/shell/tools_panel.h"
#include "ui/shell/welcome_page.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {

namespace {

QString addressIn(const QMimeData& dropped) {
  const QString text = dropped.text().trimmed().section('\n', 0, 0).trimmed();
  return isAddress(text.toStdString()) ? text : QString();
}

}  // namespace

MainWindow::MainWindow()
    : opening_(std::make_unique<Opening>(workspace_.document, workspace_.browsing, workspace_.model, this)),
      modelControls_(std::make_unique<ModelControls>(workspace_.document, workspace_.browsing, workspace_.sorting,
                                                     workspace_.model, workspace_.tasks, this)),
      analysisActions_(std::make_unique<AnalysisActions>(workspace_.document, workspace_.current, workspace_.analysis,
                                                         workspace_.findings, workspace_.labels, this)),
      exporting_(std::make_unique<Exporting>(workspace_.document, workspace_.browsing, workspace_.tasks, this)),
      copier_(std::make_unique<RecordCopier>(workspace_.current, this)),
      notices_(std::make_unique<Notices>(workspace_, exporting_->salvage)),
      review_(std::make_unique<ReviewActions>(workspace_.document, workspace_.browsing, workspace_.filtering,
                                              workspace_.tagging, workspace_.tasks, this)),
      fetching_(new Fetching(workspace_.document, workspace_.browsing, *notices_->extent, this)),
      openAddress_(makeAction(this, "openAddress", "Open an add&ress…", "cloud", QKeySequence("Ctrl+Shift+L"), [this] {
        const QString copied = QApplication::clipboard()->text().trimmed();
        askForAddress(isAddress(copied.toStdString()) ? copied : "");
      })) {
  addAction(makeAction(this, "pasteAddress", "Open the address on the clipboard", "", QKeySequence::Paste, [this] {
    if (isAddress(QApplication::clipboard()->text().trimmed().toStdString())) openAddress_->trigger();
  }));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  describing_ = std::make_unique<Describing>(workspace_.document, *notices_->vocabulary, this);
  nearCopies_ = std::make_unique<NearCopySearch>(workspace_.tasks, workspace_.findings, this);
  buildPages();
  buildMenus();
  buildToolBar();
  setStatusBar(new StatusLine(workspace_, findChildren<UserTask*>()));

  const Settings settings;
  resize(1280, 720);
  restoreGeometry(settings.value("window/geometry").toByteArray());
  splitter_->setSizes({790, 490});
  splitter_->restoreState(settings.value("window/splitter").toByteArray());

  connect(&workspace_.document, &Document::stateChanged, this, &MainWindow::showDocument);
  connect(&workspace_.browsing, &Browsing::navigated, this, &MainWindow::showListing);
  connect(&workspace_.columns, &ColumnLayout::broughtToFront, this, [this] { tabs_->setCurrentIndex(0); });
  connect(exporting_.get(), &Exporting::told, notices_.get(), &Notices::tell);
  connect(exporting_.get(), &Exporting::wroteDataset, this,
          [this](Severity severity, const QString& text, const QString& path) {
            notices_->output->say(severity, text, "Open it", [this, path] { opening_->openPaths({path}); });
          });
  connect(notices_.get(), &Notices::fileDetailsAsked, this, [this] { std::ignore = showView("files"); });
  connect(notices_.get(), &Notices::failed, this, &MainWindow::failed);
  connect(nearCopies_.get(), &NearCopySearch::told, notices_.get(), &Notices::tell);
  connect(nearCopies_.get(), &NearCopySearch::found, this, [this] { std::ignore = showView("findings"); });
  connect(&workspace_.document, &Document::readingsChanged, this, &MainWindow::offerViews);
  connect(&workspace_.document, &Document::stateChanged, this, &MainWindow::offerViews);
  connect(&workspace_.analysis, &AnalysisSession::changed, this, &MainWindow::foldConstantColumns);
  connect(tools_, &ToolsPanel::failed, this, &MainWindow::failed);
  // What the function returns needs room beside what is stored.
  connect(&workspace_.function, &ChosenFunction::changed, this, [this] {
    if (workspace_.function.get() && inspector_->width() < width() / 2) splitter_->setSizes({width() / 2, width() / 2});
  });
  resuming_ = std::make_unique<Resuming>(workspace_, *tabs_, this);
  connect(&workspace_.document.project(), &ProjectSession::changed, this, &MainWindow::showTitle);
  opening_->openProject = [this](const Path& file) { openProject(file); };
  followModel();
  Job::setFailureHandler([this](const QString& cause) { notices_->fail("Some work could not be finished: " + cause); });
  showDocument();
}

MainWindow::~MainWindow() {
  Job::setFailureHandler({});
  if (!workspace_.document.names().empty()) emit workspace_.document.closing();
  resuming_.reset();
  describing_.reset();
  workspace_.analysis.disconnect(this);
  workspace_.document.project().disconnect();
  workspace_.document.abandonReads();
  // A panel may be waiting for its turn to run the model.
  workspace_.model.cancel();
  // The panels use the workspace, which as a member would be destroyed first.
  workspace_.document.disconnect(this);
  delete fetching_;
  notices_.reset();
  delete takeCentralWidget();
  delete statusBar();
  delete presentation_;
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  delete filterBar_;
}

void MainWindow::buildPages() {
  tabs_->setDocumentMode(true);
  addView("records", "Records",
          makeRecordsPanel(workspace_.document, workspace_.browsing, workspace_.columns, workspace_.filtering,
                           workspace_.sorting, workspace_.current, workspace_.annotations));
  addView("gallery", "Gallery", new GalleryPanel(workspace_.document, workspace_.browsing, workspace_.annotations));
  addView("objects", "Objects",
          new ObjectsPanel(workspace_.document, workspace_.browsing, workspace_.current, workspace_.labels,
                           workspace_.tasks));
  addView("profile", "Profile",
          new ProfilePanel(workspace_.document, workspace_.browsing, workspace_.current, workspace_.analysis,
                           workspace_.findings, workspace_.labels, workspace_.tasks));
  auto* findings = new FindingsPanel(workspace_.document, workspace_.browsing, workspace_.current, workspace_.analysis,
                                     workspace_.findings, workspace_.labels);
  addView("findings", "Findings", findings);
  tools_ = new ToolsPanel(workspace_, *notices_->spec, *notices_->output);
  addView("tools", "Test and compare", tools_);
  auto* groups = new GroupsPanel(workspace_.document, workspace_.browsing, workspace_.columns, workspace_.filtering,
                                 workspace_.labels, workspace_.tasks);
  addView("groups", "Groups", groups);
  connect(&workspace_.columns, &ColumnLayout::chartAsked, this, [this, groups](const ColumnName& column) {
    groups->chart(column);
    std::ignore = showView("groups");
  });
  addView("model", "Model",
          new ModelPanel(workspace_.document, workspace_.browsing, workspace_.filtering, workspace_.sorting,
                         workspace_.current, workspace_.model, workspace_.findings, workspace_.labels, workspace_.tasks,
                         *modelControls_));
  auto* repair = new RepairPanel(workspace_.document, workspace_.browsing, workspace_.current, workspace_.findings,
                                 workspace_.labels, workspace_.tagging, workspace_.tasks);
  addView("repair", "Repair", repair);
  connect(&findings->view(), &FindingsView::fixAsked, this, [this, repair](const FindingPtr& finding) {
    if (const auto step = stepFor(*finding)) repair->addStep(*step);
    std::ignore = showView("repair");
  });
  connect(repair, &RepairPanel::told, this, [this](Severity severity, const QString& text, const QString& folder) {
    notices_->output->say(severity, text, folder.isEmpty() ? "" : "Open the copy",
                          [this, folder] { opening_->openPaths({folder}); });
  });
  addView("files", "Files", new FilesPanel(workspace_.document, workspace_.browsing));
  connect(tools_, &ToolsPanel::dataAsked, opening_->files, &QAction::trigger);
  connect(tools_, &ToolsPanel::called, this, [this] {
    pages_->setCurrentWidget(splitter_);
    std::ignore = showView("tools");
    arrangePanes();
  });
  listing_ = tabs_->widget(0);
  connect(tabs_, &QTabWidget::currentChanged, this, [this](int tab) {
    if (const QVariant view = tabs_->widget(tab)->property("view"); view == "records" || view == "gallery")
      listing_ = tabs_->widget(tab);
    if (tabs_->widget(tab) == listing_) workspace_.document.allowFetching();
    arrangePanes();
  });
  predictionStrip_ = new PredictionStrip(workspace_.browsing, workspace_.model, workspace_.labels);
  predictionStrip_->hide();
  auto* left = new QSplitter(Qt::Vertical);
  left->addWidget(tabs_);
  left->addWidget(predictionStrip_);
  left->setStretchFactor(0, 1);
  left->setCollapsible(0, false);
  splitter_->addWidget(left);
  inspector_ = new Inspector(workspace_.document, workspace_.browsing, workspace_.columns, workspace_.filtering,
                             workspace_.current, workspace_.findings, workspace_.labels, workspace_.function);
  inspectorPane_ = widgetOf(vbox({{inspector_, 1}, makeTagStrip(workspace_.document, workspace_.current)}));
  splitter_->addWidget(inspectorPane_);
  splitter_->setChildrenCollapsible(false);
  splitter_->setStretchFactor(0, 3);
  splitter_->setStretchFactor(1, 2);
  pages_->addWidget(new WelcomePage(
      *opening_, {opening_->files, opening_->folder, openAddress_, tools_->explainError(), opening_->sample}));
  pages_->addWidget(splitter_);

  // Below, so that news does not move the tabs from under the pointer. An error in the filter belongs beside its bar.
  setCentralWidget(widgetOf(vbox({notices_->filter,
                                  {pages_, 1},
                                  new ScopeBar(workspace_.document, workspace_.browsing, workspace_.model),
                                  notices_->extent,
                                  notices_->dataset,
                                  notices_->failure,
                                  notices_->labels,
                                  notices_->vocabulary,
                                  notices_->spec,
                                  notices_->output},
                                 {}, 1)));
}

/// Hides the tabs that have nothing for this data. The View menu still reaches them.
void MainWindow::offerViews() {
  const Document& document = workspace_.document;
  const bool hasFiles =
      document.dataset() && (document.dataset()->fileList().files.size() > 1 || !notices_->dataset->isHidden());
  const std::map<QString, bool> applies{
      {"gallery", !document.pictureKeys().empty()}, {"objects", boxKeyOf(document).has_value()}, {"files", hasFiles}};
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    const auto found = applies.find(tabs_->widget(tab)->property("view").toString());
    const bool offered = found == applies.end() || found->second || tab == tabs_->currentIndex();
    if (tabs_->isTabVisible(tab) != offered) tabs_->setTabVisible(tab, offered);
  }
}

/// Only where the columns are too many for the screen.
void MainWindow::foldConstantColumns() {
  constexpr std::size_t kFewColumns = 8;
  const AnalysisSession::Outcome& outcome = workspace_.analysis.outcome();
  if (!outcome.profile || !outcome.found.complete || !outcome.found.among.isWhole() ||
      outcome.profile->features.size() <= kFewColumns || outcome.profile->examples < 2)
    return;
  std::map<std::string, std::string> constants;
  for (const FeatureProfile& feature : outcome.profile->features) {
    if (feature.present == outcome.profile->examples && feature.values.count == feature.present &&
        feature.lengths.most == 1 && feature.values.distinct == 1 && !feature.values.top.empty() && !feature.isList &&
        !workspace_.findings.marks().ofFeature(feature.key))
      constants[feature.key] = feature.values.top[0].value.text();
  }
  // Some should be left to look at.
  if (constants.size() == outcome.profile->features.size()) constants.clear();
  workspace_.columns.fold(std::move(constants));
}

void MainWindow::addView(const char* name, const QString& title, QWidget* panel) {
  panel->setProperty("view", name);
  const int tab = tabs_->addTab(panel, title);
  connect(panel, &QWidget::windowTitleChanged, this, [this, tab](const QString& now) { tabs_->setTabText(tab, now); });
  connect(panel, &QWidget::windowIconChanged, this, [this, tab](const QIcon& now) { tabs_->setTabIcon(tab, now); });
}

/// A profile and a comparison are not about one record, and use the inspector's space for their own details.
void MainWindow::arrangePanes() {
  const QWidget* front = tabs_->currentWidget();
  const bool isWide = front == tools_
                          ? tools_->isWide()
                          : QStringList{"profile", "groups", "repair"}.contains(front->property("view").toString());
  inspectorPane_->setVisible(!isWide && workspace_.document.state() != Document::State::Empty);
  predictionStrip_->setVisible(front == listing_ && workspace_.model.hasResults());
}

void MainWindow::trySpec(const Path& path) {
  tools_->trySpec(path);
}

void MainWindow::openProject(const Path& file) {
  review_->openProject(file);
}

void MainWindow::startAfresh() {
  resuming_->disable();
}

Status MainWindow::showView(const QString& name) {
  QStringList names;
  for (int tab = 0; tab < tabs_->count(); ++tab) names << tabs_->widget(tab)->property("view").toString();
  if (!names.contains(name))
    return rs::fail("there is no view {}; there are {}", quoteName(name.toStdString()), names.join(", ").toStdString());
  const auto tab = static_cast<int>(names.indexOf(name));
  if (!tabs_->isTabVisible(tab)) tabs_->setTabVisible(tab, true);
  tabs_->setCurrentIndex(tab);
  tabs_->currentWidget()->setFocus();
  return {};
}

void MainWindow::showListing() {
  back_->setEnabled(workspace_.browsing.canGoBack());
  if (workspace_.document.sampled() && workspace_.document.pictureKeys().empty() && tabs_->currentWidget() != listing_)
    listing_ = tabs_->widget(0);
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
  connect(&model, &ModelSession::failed, this, [this](const QString& why, Remedy remedy) {
    notices_->fail(why);
    if (QAction* action = modelControls_->actionFor(remedy)) notices_->failure->alsoOffer(action);
  });
  connect(&model, &ModelSession::modelChanged, this, [this] {
    if (!workspace_.model.model()) return showDocument();
    // A model can be read, tried on text and exported with no data.
    if (pages_->currentWidget() == splitter_) return;
    pages_->setCurrentWidget(splitter_);
    std::ignore = showView("model");
  });
  connect(&model, &ModelSession::resultsChanged, this, &MainWindow::arrangePanes);
  connect(modelControls_.get(), &ModelControls::chosen, this, [this] { std::ignore = showView("model"); });
  connect(modelControls_.get(), &ModelControls::installed, notices_->failure, &QWidget::hide);
  connect(modelControls_.get(), &ModelControls::told, notices_.get(), &Notices::tell);
}

/// As the rows of a remote file are labelled until the files before it are counted.
bool MainWindow::goToFileAndNumber(const QString& typed) {
  static const QRegularExpression kLabel(R"(^\s*#?(\d{1,9}):([\d,]{1,15})\s*$)");
  const QRegularExpressionMatch label = kLabel.match(typed);
  const DatasetPtr dataset = workspace_.document.dataset();
  const std::size_t file = label.captured(1).toULongLong();
  if (!label.hasMatch() || !dataset || file >= dataset->shards().size()) return false;
  const std::uint64_t number = label.captured(2).remove(',').toULongLong();
  const Range records = dataset->recordsOf(file);
  workspace_.browsing.narrowTo({shown(dataset->shard(file).file.path.filename().string()), {file}});
  if (const auto row =
          number < records.size() ? workspace_.browsing.rows().rowOf(records.begin + number) : std::nullopt) {
    workspace_.browsing.choose(*row);
  } else if (number > 0) {
    notices_->tell(Severity::Note,
                   qt(fmt::format("Record {} of that file has not been seen, so this is its start.", grouped(number))));
  }
  return true;
}

void MainWindow::goToTyped() {
  if (goToFileAndNumber(goTo_->text())) return goTo_->clear();
  bool isNumber = false;
  const std::uint64_t record = goTo_->text().remove(',').remove('#').remove('_').remove(' ').toULongLong(&isNumber);
  notices_->failure->hide();
  if (!isNumber) return notices_->fail("“" + goTo_->text() + "” is not a record number. Records are numbered from 0.");
  goTo_->clear();
  workspace_.browsing.goToRecord(record);
  if (tabs_->currentWidget() == listing_) listing_->setFocus();
}

void MainWindow::askForAddress(const QString& address) {
  QStringList recent;
  for (const DatasetNames& names : Settings().recentDatasets()) {
    if (isAddress(names.front())) recent << qt(names.front());
  }
  auto* dialog = new AddressDialog(address, recent, this);
  connect(dialog, &AddressDialog::chosen, this, [this](const std::string& chosen, AddressDialog::Role role) {
    switch (role) {
      case AddressDialog::Role::Dataset: return workspace_.document.open({chosen});
      case AddressDialog::Role::Labels: return workspace_.labels.open(chosen);
      case AddressDialog::Role::Spec: return trySpec(chosen);
      case AddressDialog::Role::Compared: return tools_->compareWith({qt(chosen)});
      case AddressDialog::Role::Model: workspace_.model.choose(chosen); std::ignore = showView("model");
    }
  });
  dialog->open();
}

void MainWindow::showTitle() {
  const Document& document = workspace_.document;
  const bool hasDataset = !document.names().empty() && document.state() != Document::State::Failed;
  const QString project =
      document.project().isSaved() ? shown(document.project().shared()->path.filename().native(), 60) : "";
  setWindowTitle(joinNonEmpty({hasDataset ? datasetTitle(document.names()) : "", project, "recordscope"}, " — "));
}

void MainWindow::showDocument() {
  Document& document = workspace_.document;
  const Document::State state = document.state();
  const bool hasDataset = state != Document::State::Empty && state != Document::State::Failed;
  showTitle();
  for (QAction* action : needDataset_) action->setEnabled(hasDataset);
  filterBar_->setEnabled(hasDataset);
  goTo_->setEnabled(hasDataset);
  back_->setEnabled(workspace_.browsing.canGoBack());
  if (state == Document::State::Indexing && isNamedAsScan(document.names().front())) std::ignore = showView("findings");
  if (state == Document::State::Open && tabs_->currentWidget() == listing_) document.allowFetching();
  if (const int page = hasDataset ? 1 : 0; page != pages_->currentIndex() || !isVisible()) {
    pages_->setCurrentIndex(page);
    (hasDataset ? tabs_->currentWidget() : pages_->currentWidget())->setFocus();
  }
  arrangePanes();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile) && addressIn(*event->mimeData()).isEmpty())
    return;
  // Accepting a proposed move would tell the file manager to delete the original.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  if (const QString address = addressIn(*event->mimeData()); !address.isEmpty()) return askForAddress(address);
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
  QPushButton* quit = named(box->addButton("Quit", QMessageBox::DestructiveRole), "quitAnyway");
  connect(quit, &QPushButton::clicked, this, [this] {
    quitsAnyway_ = true;
    QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
  });
  box->open();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!quitsAnyway_ && std::ranges::any_of(findChildren<UserTask*>(), &UserTask::isWriting)) {
    event->ignore();
    return askBeforeQuitting();
  }
  Settings settings;
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/splitter", splitter_->saveState());
}

}  // namespace rs

#include "moc_main_window.cpp"
