#include "ui/shell/opening.h"

#include <QDir>
#include <QInputDialog>

#include "core/model/model_folder.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"

namespace rs {
namespace {

/// A quick look, unlike `locateModel`, which would also find a model that merely lies below a folder of data.
bool meansModel(const Path& path) {
  const auto isThere = [](const Path& file) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored);
  };
  for (const std::string_view name : {kSavedModelFile, kSavedModelTextFile, std::string_view("checkpoint")}) {
    if (isThere(path.filename() == name && isThere(path) ? path : path / name)) return true;
  }
  const std::string ending = path.extension();
  if (ending == ".h5" || ending == ".keras" || ending == ".tflite" || ending.starts_with(".data-")) return true;
  return (ending == ".meta" || ending == ".index") && isThere(Path(path).replace_extension(".meta")) &&
         isThere(Path(path).replace_extension(".index"));
}

DatasetNames sampleNames() {
  return {bundledFile("sample/digits.tfrecord").lexically_normal()};
}

Path sampleModel() {
  return bundledFile("sample/model");
}

}  // namespace

Opening::Opening(Workspace& workspace, QWidget* window)
    : QObject(window),
      files(makeAction(this, "open", "&Open…", "file", QKeySequence::Open,
                       [this] { askForData(PathQuestion::Wanted::Files, "Open files of records"); })),
      folder(makeAction(this, "openFolder", "Open a &folder…", "folder", QKeySequence("Ctrl+Shift+O"),
                        [this] { askForData(PathQuestion::Wanted::Folder, "Open a folder of shards"); })),
      pattern(makeAction(this, "openPattern", "Open a &pattern…", "", {}, [this] { askForPattern(); })),
      sample(makeAction(this, "openSample", "Open the &sample", "grid", {}, [this] { openSample(); })),
      recent(new QMenu("&Recent", window)),
      workspace_(workspace),
      window_(window) {
  folder->setIconText("Folder");
  recent->setObjectName("recent");
  recent->setIcon(icon("recent"));
  connect(recent, &QMenu::aboutToShow, this, &Opening::listRecent);
  connect(&workspace.document, &Document::stateChanged, this, &Opening::leaveSample);
}

void Opening::openSample() {
  workspace_.document.open(sampleNames());
  workspace_.model.choose(sampleModel());
  showsSample_ = true;
}

/// The user did not choose the sample's model, so it must not find fault with their data.
void Opening::leaveSample() {
  const DatasetNames& names = workspace_.document.names();
  if (names.empty() || names == sampleNames() || !std::exchange(showsSample_, false)) return;
  const auto& model = workspace_.model.model();
  std::error_code ignored;
  if (model && std::filesystem::equivalent(model->folder, sampleModel(), ignored)) workspace_.model.close();
}

void Opening::reopen(const DatasetNames& names) {
  if (names == sampleNames()) return openSample();
  workspace_.document.open(names);
}

void Opening::openPaths(const QStringList& paths) {
  // Looking at each of thousands of shards would hold up the window.
  constexpr qsizetype kMaxWithAModel = 32;
  DatasetNames names;
  for (const QString& name : paths) {
    const Path path = localPath(name);
    if (paths.size() <= kMaxWithAModel && meansModel(path)) {
      workspace_.model.choose(path);
    } else {
      names.push_back(path);
    }
  }
  if (!names.empty()) workspace_.document.open(std::move(names));
}

void Opening::runOnceReady(std::uint64_t record) {
  auto* waiter = new QObject(&workspace_.model);
  const auto tryRun = [this, record, waiter] {
    // The label is guessed from the keys, which come with the sample.
    if (!workspace_.model.model() || !workspace_.document.sampled() || workspace_.browsing.currentRecord() != record)
      return;
    delete waiter;
    workspace_.model.run(RecordSet({record, record + 1}));
  };
  connect(&workspace_.model, &ModelSession::modelChanged, waiter, tryRun);
  connect(&workspace_.browsing, &Browsing::currentChanged, waiter, tryRun);
  connect(&workspace_.document, &Document::readingsChanged, waiter, tryRun);
  connect(&workspace_.model, &ModelSession::failed, waiter, [waiter] { delete waiter; });
  connect(&workspace_.document, &Document::reset, waiter, [waiter] { delete waiter; });
}

void Opening::askForData(PathQuestion::Wanted wanted, const QString& title) {
  askForPaths(window_, {title, wanted, "folders/data"}, [this](const QStringList& paths) { openPaths(paths); });
}

void Opening::askForPattern() {
  auto* dialog = new QInputDialog(window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Open a pattern");
  dialog->setLabelText("A glob such as /data/train-*, or /data/train@64 for 64 shards:");
  dialog->setTextValue(Settings().value("folders/data", QDir::currentPath()).toString() + "/*");
  connect(dialog, &QInputDialog::textValueSelected, this, [this](QString text) {
    if (text.startsWith("~/")) text.replace(0, 1, QDir::homePath());
    workspace_.document.open({localPath(text.trimmed())});
  });
  dialog->open();
}

void Opening::listRecent() {
  recent->clear();
  const std::vector<DatasetNames> datasets = Settings().recentDatasets();
  for (const DatasetNames& names : datasets) {
    recent->addAction(menuText(datasetTitle(names) + "   —   " + datasetPlace(names)), this,
                      [this, names] { reopen(names); });
  }
  if (datasets.empty()) return recent->addAction("Nothing opened yet")->setEnabled(false);
  recent->addSeparator();
  recent->addAction("Clear this list", this, [] { Settings().clearRecentDatasets(); });
}

QString datasetPlace(const DatasetNames& names) {
  QString place = shown(Path(names.front()).parent_path().string());
  return (place + '/').startsWith(QDir::homePath() + '/') ? place.replace(0, QDir::homePath().size(), "~") : place;
}

}  // namespace rs

#include "moc_opening.cpp"
