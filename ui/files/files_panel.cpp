#include "ui/files/files_panel.h"

#include <QHeaderView>
#include <array>
#include <map>

#include "core/checks/files/container_rules.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

enum FileColumn : std::uint8_t { kFileName, kFileRecords, kFileSize, kFileCompression, kFileHealth };
constexpr std::array kFileHeaders{"File", "Records", "Size", "Compression", "Checksums"};

}  // namespace

void FilesModel::setDataset(DatasetPtr dataset) {
  if (dataset && dataset_) {
    dataset_ = std::move(dataset);
    emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    return;
  }
  beginResetModel();
  dataset_ = std::move(dataset);
  if (rowCount() > 0) {
    const std::vector<ListedFile>& files = dataset_->fileList().files;
    std::string_view shared = files.front().path.native();
    for (const ListedFile& file : files)
      shared = {shared.begin(), std::ranges::mismatch(shared, file.path.native()).in1};
    sharedPrefix_ = shared.rfind('/') + 1;
  }
  endResetModel();
}

int FilesModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || !dataset_ ? 0 : static_cast<int>(dataset_->fileList().files.size());
}

int FilesModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(kFileHeaders.size());
}

QString FilesModel::nameOf(std::size_t file) const {
  return shown(dataset_->fileList().files[file].path.native().substr(sharedPrefix_));
}

QString FilesModel::textAt(std::size_t file, int column) const {
  if (column == kFileName) return nameOf(file);
  if (file >= dataset_->shards().size()) return column == kFileHealth ? "not indexed yet" : "";
  const Shard& shard = dataset_->shard(file);
  if (column == kFileHealth) return qt(healthOf(shard).text);
  if (column == kFileSize) return qt(roughSize(shard.index.version.size));
  if (!shard.holdsRecords() || (!shard.index.complete && shard.index.bytesDone == 0)) return {};
  if (column == kFileRecords)
    return qt((shard.index.complete && !shard.index.isHead ? "" : "≥ ") + grouped(shard.index.records()));
  return qt(compressionName(shard.index.compression));
}

QVariant FilesModel::data(const QModelIndex& index, int role) const {
  const auto file = static_cast<std::size_t>(index.row());
  const int column = index.column();
  if (role == Qt::DisplayRole) return textAt(file, column);
  if (role == Qt::TextAlignmentRole) return headerData(column, Qt::Horizontal, role);
  if (file >= dataset_->shards().size()) return {};
  const Shard& shard = dataset_->shard(file);
  if (role == Qt::ToolTipRole) {
    return tooltip(shown(fmt::format("{}, {}", shard.file.path.string(), counted(shard.index.version.size, "byte"))));
  }
  if (role == Qt::DecorationRole && column == kFileHealth && shard.index.complete && !shard.index.isHead) {
    const Severity severity = healthOf(shard).severity;
    return severity == Severity::Note && shard.holdsRecords() ? icon("tick") : severityIcon(severity);
  }
  return {};
}

QVariant FilesModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::DisplayRole) return kFileHeaders.at(section);
  const bool numeric = section == kFileRecords || section == kFileSize;
  if (role == Qt::TextAlignmentRole) return (Qt::AlignVCenter | (numeric ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  return {};
}

FilesPanel::FilesPanel(Document& document, Browsing& browsing) : document_(document), browsing_(browsing) {
  table_->setModel(&model_);
  table_->setSelectionBehavior(QTableView::SelectRows);
  table_->setShowGrid(false);
  table_->setAlternatingRowColors(true);
  table_->setTabKeyNavigation(false);
  table_->setWordWrap(false);
  table_->setTextElideMode(Qt::ElideMiddle);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setStyleSheet("QTableView::item { padding: 0 8px } QHeaderView::section { padding: 3px 10px }");
  table_->verticalHeader()->hide();
  table_->horizontalHeader()->setHighlightSections(false);
  table_->horizontalHeader()->setSectionResizeMode(kFileName, QHeaderView::Stretch);
  table_->resizeColumnToContents(kFileCompression);
  table_->setColumnWidth(kFileHealth, fontMetrics().averageCharWidth() * 26);
  details_->setAccessibleName("What is wrong with the files");
  details_->setReadOnly(true);
  details_->setTabChangesFocus(true);
  details_->setFrameShape(QFrame::NoFrame);
  details_->setMaximumHeight(fontMetrics().height() * 9);

  setLayout(vbox({hbox({show_, split_, Spring()}, {8, 4, 8, 4}, 6), {table_, 1}, details_}, {}, 1));
  setFocusProxy(table_);

  connect(&document, &Document::datasetChanged, this, &FilesPanel::follow);
  connect(&document, &Document::reset, this, [this] { follow(nullptr); });
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &FilesPanel::describeCurrent);
  connect(table_, &QTableView::activated, this, &FilesPanel::showSelected);
  connect(show_, &QPushButton::clicked, this, &FilesPanel::showSelected);
  connect(split_, &QComboBox::activated, this, &FilesPanel::showSplit);
  follow(nullptr);
}

void FilesPanel::follow(const DatasetPtr& before) {
  model_.setDataset(document_.dataset());
  if (!before) {
    offerSplits();
    table_->selectRow(0);
  }
  describeCurrent();
}

void FilesPanel::offerSplits() {
  std::map<std::string, std::size_t> splits;
  if (const DatasetPtr& dataset = document_.dataset()) {
    for (const ListedFile& file : dataset->fileList().files) ++splits[splitOf(file.path)];
  }
  split_->setVisible(splits.size() > 1);
  splits.erase("");
  split_->clear();
  split_->addItem("List a split…");
  for (const auto& [name, files] : splits)
    split_->addItem(qt(fmt::format("{} ({})", name, counted(files, "file"))), qt(name));
}

void FilesPanel::describeCurrent() {
  show_->setEnabled(table_->selectionModel()->hasSelection());
  const DatasetPtr& dataset = document_.dataset();
  const auto file = static_cast<std::size_t>(table_->currentIndex().row());
  std::vector<Finding> findings;
  std::string text = dataset ? "" : "No data is open.";
  if (dataset && file < dataset->shards().size()) {
    findings = shardFindings(*dataset, file);
    if (findings.empty() && dataset->shard(file).index.complete && !dataset->shard(file).index.isHead)
      text = "Every checksum in this file holds.\n\n";
  }
  if (dataset) std::ranges::move(fileSetFindings(*dataset), std::back_inserter(findings));
  constexpr std::size_t kListed = 20;
  for (const Finding& finding : std::span(findings).first(std::min(kListed, findings.size()))) {
    text += fmt::format("{}\n{} {}\n\n", finding.message, finding.effect, finding.fix);
  }
  if (findings.size() > kListed) text += fmt::format("And {} more.", grouped(findings.size() - kListed));
  if (const QString lines = shownLines(text).trimmed(); lines != details_->toPlainText()) details_->setPlainText(lines);
}

void FilesPanel::showSelected() {
  Scope scope;
  for (const QModelIndex& row : table_->selectionModel()->selectedRows()) scope.shards.push_back(row.row());
  if (scope.shards.empty()) return;
  std::ranges::sort(scope.shards);
  scope.title = scope.shards.size() == 1 ? model_.nameOf(scope.shards[0]) : qt(counted(scope.shards.size(), "file"));
  browsing_.narrowTo(std::move(scope));
}

void FilesPanel::showSplit() {
  const QString name = split_->currentData().toString();
  split_->setCurrentIndex(0);
  if (name.isEmpty()) return;
  Scope scope{.title = "split " + name};
  const std::vector<ListedFile>& files = document_.dataset()->fileList().files;
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (qt(splitOf(files[file].path)) == name) scope.shards.push_back(file);
  }
  browsing_.narrowTo(std::move(scope));
}

}  // namespace rs
