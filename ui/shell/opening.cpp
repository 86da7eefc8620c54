#include "ui/shell/opening.h"

#include <QDir>
#include <QInputDialog>
#include <fstream>

#include "core/model/model_folder.h"
#include "core/records/framing.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/model_session.h"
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

/// Records may have any name.
bool isProjectFile(const Path& path) {
  std::ifstream file(path);
  std::string start(16, '\0');
  file.read(start.data(), std::ssize(start));
  return !startsWithHeader(start) && start.find('{') < 8;
}

DatasetNames sampleNames() {
  return {bundledFile("sample/digits.tfrecord").lexically_normal()};
}

Path sampleModel() {
  return bundledFile("sample/model");
}

}  // namespace

Opening::Opening(Document& document, Browsing& browsing, ModelSession& model, QWidget* window)
    : QObject(window),
      files(makeAction(this, "open", "&Open…", "file", QKeySequence::Open,
                       [this] { askForData(PathQuestion::Wanted::Files, "Open files of records"); })),
      folder(makeAction(this, "openFolder", "Open a &folder…", "folder", QKeySequence("Ctrl+Shift+O"),
                        [this] { askForData(PathQuestion::Wanted::Folder, "Open a folder of shards"); })),
      pattern(makeAction(this, "openPattern", "Open a &pattern…", [this] { askForPattern(); })),
      sample(makeAction(this, "openSample", "Open the &sample", "grid", {}, [this] { openSample(); })),
      recent(new QMenu("&Recent", window)),
      document_(document),
      browsing_(browsing),
      model_(model),
      window_(window) {
  folder->setIconText("Folder");
  recent->setObjectName("recent");
  recent->setIcon(icon("recent"));
  connect(recent, &QMenu::aboutToShow, this, &Opening::listRecent);
  connect(&document, &Document::stateChanged, this, &Opening::leaveSample);
}

void Opening::openSample() {
  if (showsSample_) model_.close();
  sampleData_.clear();
  document_.open(sampleNames());
  model_.choose(sampleModel());
  showsSample_ = true;
}

void Opening::openSample(const Sample& chosen) {
  const Path place = bundledFile(std::string("sample/") + chosen.folder).lexically_normal();
  std::error_code ignored;
  document_.open({place / "data"});
  if (exists(place / "vocab.txt", ignored)) document_.setVocabulary(place / "vocab.txt");
  if (!exists(place / "linear", ignored)) return;
  model_.close();
  model_.choose(place / "linear");
  // The second keeps the first to compare with, once that has been read.
  auto* waiter = new QObject(this);
  connect(
      &model_, &ModelSession::modelChanged, waiter,
      [this, waiter, place] {
        if (!model_.model()) return;
        delete waiter;
        model_.choose(place / "network");
      },
      Qt::QueuedConnection);
  connect(&document_, &Document::reset, waiter, [waiter] { delete waiter; });
  sampleData_ = document_.names();
  showsSample_ = true;
}

/// The user did not choose the sample's model, so it must not add findings to their data.
void Opening::leaveSample() {
  const DatasetNames& names = document_.names();
  if (names.empty() || names == sampleNames() || names == sampleData_ || !std::exchange(showsSample_, false)) return;
  const auto& model = model_.model();
  std::error_code ignored;
  if (model && weakly_canonical(model->folder, ignored)
                   .native()
                   .starts_with(weakly_canonical(bundledFile("sample"), ignored).native()))
    model_.close();
}

void Opening::reopen(const DatasetNames& names) {
  if (names == sampleNames()) return openSample();
  document_.open(names);
}

void Opening::openPaths(const QStringList& paths) {
  if (paths.size() == 1 && paths[0].endsWith(".json", Qt::CaseInsensitive) && isProjectFile(localPath(paths[0])))
    return openProject(localPath(paths[0]));
  // Looking at each of thousands of shards would hold up the window.
  constexpr qsizetype kMaxWithAModel = 32;
  DatasetNames names;
  for (const QString& name : paths) {
    const Path path = localPath(name);
    if (paths.size() <= kMaxWithAModel && meansModel(path)) {
      model_.choose(path);
    } else {
      names.push_back(path);
    }
  }
  if (!names.empty()) document_.open(std::move(names));
}

void Opening::runOnceReady(std::uint64_t record) {
  auto* waiter = new QObject(&model_);
  const auto tryRun = [this, record, waiter] {
    // The label is guessed from the keys, which come with the sample.
    if (!model_.model() || !document_.sampled() || browsing_.currentRecord() != record) return;
    delete waiter;
    model_.run(RecordSet({record, record + 1}));
  };
  connect(&model_, &ModelSession::modelChanged, waiter, tryRun);
  connect(&browsing_, &Browsing::currentChanged, waiter, tryRun);
  connect(&document_, &Document::readingsChanged, waiter, tryRun);
  connect(&model_, &ModelSession::failed, waiter, [waiter] { delete waiter; });
  connect(&document_, &Document::reset, waiter, [waiter] { delete waiter; });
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
    document_.open({localPath(text.trimmed())});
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
