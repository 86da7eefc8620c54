#include "ui/shell/status_line.h"

#include <set>

#include "core/dataset/peek.h"
#include "core/storage/remote/remote_file_system.h"
#include "ui/document/strings.h"
#include "ui/document/user_task.h"
#include "ui/shell/workspace.h"

namespace rs {
namespace {

QString countText(const Dataset& dataset) {
  const FileList& list = dataset.fileList();
  const std::string count = counted(dataset.recordCount(), "record");
  if (list.head > 0) return qt(count + " (partial: " + list.headText() + ")");
  if (dataset.complete()) return qt(count);
  if (!list.onlyLooking) return qt(count + " so far");
  return qt(fmt::format("About {} (an estimate), {} seen", counted(estimatedRecords(dataset), "record"),
                        grouped(dataset.recordCount())));
}

QString listedText(const Browsing& browsing, const Dataset& dataset) {
  const std::uint64_t count = browsing.unsortedRows()->records().size();
  if (browsing.filter().empty()) return qt(grouped(count) + " listed");
  const QString matches = qt(counted(count, "matches", "match"));
  switch (browsing.search()) {
    case Browsing::Search::Running: return matches + " so far";
    case Browsing::Search::Cancelled: return matches + " (partial: the search was cancelled)";
    case Browsing::Search::Failed: return "the filter failed";
    default: return dataset.fileList().onlyLooking && !dataset.complete() ? matches + " among those seen" : matches;
  }
}

}  // namespace

StatusLine::StatusLine(Workspace& workspace, QList<UserTask*> tasks) : workspace_(workspace), tasks_(std::move(tasks)) {
  summary_->setContentsMargins(6, 0, 6, 0);
  summary_->setMinimumHeight(cancel_->sizeHint().height());
  progress_->setFixedSize(140, 12);
  progress_->setTextVisible(false);
  progress_->setAccessibleName("Progress");
  addWidget(summary_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{work_, progress_, cancel_, fetched_})
    addPermanentWidget(widget);
  fetched_->setContentsMargins(6, 0, 6, 0);
  fetched_->setToolTip("Downloaded since the program started. What came from the cache does not count.");
  fetched_->hide();
  connect(&fetchedTimer_, &QTimer::timeout, this, &StatusLine::showFetched);
  fetchedTimer_.start(500);
  connect(&workspace.document, &Document::fetchingChanged, this, &StatusLine::refresh);
  connect(&workspace.model, &ModelSession::fetchChanged, this, &StatusLine::refresh);
  connect(cancel_, &QPushButton::clicked, this, [this] {
    if (const auto work = currentWork()) work->cancel();
  });
  connect(&workspace.document, &Document::datasetChanged, this, &StatusLine::describeFiles);
  connect(&workspace.document, &Document::stateChanged, this, &StatusLine::describeFiles);
  connect(&workspace.browsing, &Browsing::rowsChanged, this, &StatusLine::refresh);
  connect(&workspace.browsing, &Browsing::selectionChanged, this, &StatusLine::refresh);
  connect(&workspace.filtering, &Filtering::progressChanged, this, &StatusLine::refresh);
  connect(&workspace.columns, &ColumnLayout::changed, this, &StatusLine::refresh);
  connect(&workspace.sorting, &Sorting::progressChanged, this, &StatusLine::refresh);
  connect(&workspace.sorting, &Sorting::keyChanged, this, &StatusLine::refresh);
  connect(&workspace.analysis, &AnalysisSession::changed, this, &StatusLine::refresh);
  connect(&workspace.analysis, &AnalysisSession::progressChanged, this, &StatusLine::refresh);
  connect(&workspace.model, &ModelSession::runChanged, this, &StatusLine::refresh);
  connect(&workspace.otherModel, &ModelSession::runChanged, this, &StatusLine::refresh);
  for (const UserTask* task : tasks_) connect(task, &UserTask::changed, this, &StatusLine::refresh);
  refresh();
}

void StatusLine::showFetched() {
  const std::uint64_t bytes = fetchedBytes();
  fetched_->setText(qt(roughSize(bytes) + " fetched"));
  fetched_->setVisible(bytes > 0);
}

void StatusLine::describeFiles() {
  files_.clear();
  if (const DatasetPtr& dataset = workspace_.document.dataset()) {
    std::set<Compression> compressions;
    std::size_t files = dataset->fileList().files.size();
    for (const auto& shard : dataset->shards()) {
      files -= shard->isStray() ? 1 : 0;
      if (shard->index.records() > 0) compressions.insert(shard->index.compression);
    }
    files_ = qt(counted(files, "file"));
    if (compressions.size() > 1) files_ += "  ·  mixed compression";
    if (compressions.size() == 1 && !compressions.contains(Compression::None))
      files_ += "  ·  " + qt(compressionName(*compressions.begin()));
  }
  refresh();
}

std::optional<StatusLine::Work> StatusLine::currentWork() const {
  ModelSession& model = workspace_.model;
  Document& document = workspace_.document;
  if (model.running() && model.answered() == 0)
    return Work{"Starting the model", std::nullopt, [&model] { model.cancel(); }};
  if (model.running()) {
    return Work{"Running the model", static_cast<double>(model.answered()) / static_cast<double>(model.asked()),
                [&model] { model.cancel(); }};
  }
  if (model.other()->running()) return Work{"Running the other model", std::nullopt, [&model] { model.cancel(); }};
  if (document.state() == Document::State::Indexing) {
    return Work{"Indexing", document.dataset() ? std::optional(document.dataset()->progress()) : std::nullopt,
                [&document] { document.stopIndexing(); }};
  }
  if (const auto share = model.fetched()) return Work{"Fetching the model", share, [&model] { model.stopFetching(); }};
  if (document.isFetching()) return Work{"Fetching", std::nullopt, [&document] { document.stopFetching(); }};
  for (UserTask* task : tasks_) {
    if (task->busy()) return Work{task->title(), task->progress(), [task] { task->cancel(); }};
  }
  Filtering& filtering = workspace_.filtering;
  if (workspace_.browsing.search() == Browsing::Search::Running)
    return Work{"Filtering", filtering.progress(), [&filtering] { filtering.cancel(); }};
  Sorting& sorting = workspace_.sorting;
  if (sorting.pending()) return Work{"Sorting", sorting.progress(), [&sorting] { sorting.sortBy(std::nullopt); }};
  if (AnalysisSession& analysis = workspace_.analysis; analysis.state() == AnalysisSession::State::Running) {
    const bool scanned = analysis.progress() >= 1;
    return Work{scanned ? "Marking records" : "Checking", scanned ? std::nullopt : std::optional(analysis.progress()),
                [&analysis] { analysis.cancel(); }};
  }
  return std::nullopt;
}

void StatusLine::refresh() {
  QStringList parts;
  if (const DatasetPtr& dataset = workspace_.document.dataset()) {
    const Browsing& browsing = workspace_.browsing;
    const ModelSession& model = workspace_.model;
    parts << countText(*dataset) << files_;
    if (browsing.isNarrowed()) parts << listedText(browsing, *dataset);
    if (const std::uint64_t failures = workspace_.filtering.failures(); failures > 0)
      parts << qt("no value in " + grouped(failures));
    summary_->setToolTip(workspace_.filtering.failures() > 0
                             ? tooltip(sentence(noValueText(workspace_.filtering.failures(), "a part of the filter")))
                             : "");
    if (const auto& key = workspace_.sorting.key(); key && !workspace_.sorting.pending())
      parts << "sorted by " + shown(key->text(), 60) + (key->descending ? ", descending" : "");
    if (const std::size_t hidden = workspace_.columns.hiddenKeys(); hidden > 0)
      parts << qt(counted(hidden, "column") + " hidden");
    if (browsing.selectedCount() > 1) parts << qt(grouped(browsing.selectedCount()) + " selected");
    if (model.asked() > 0 && !model.running()) {
      const std::string share = model.answered() < model.asked() ? grouped(model.answered()) + " of " : "";
      parts << qt("model ran on " + share + counted(model.asked(), "record"));
      if (model.rejected() > 0) parts << qt(grouped(model.rejected()) + " rejected");
    }
  }
  summary_->setText(parts.join("  ·  "));
  showFetched();

  const std::optional<Work> work = currentWork();
  for (QWidget* widget : std::initializer_list<QWidget*>{work_, progress_, cancel_})
    widget->setVisible(work.has_value());
  if (!work) return;
  const int percent = static_cast<int>(work->share.value_or(0) * 100);
  work_->setText(work->share ? QString("%1 %2%").arg(work->title).arg(percent) : work->title);
  progress_->setRange(0, work->share ? 100 : 0);
  progress_->setValue(percent);
}

}  // namespace rs

#include "moc_status_line.cpp"
