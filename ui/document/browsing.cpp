#include "ui/document/browsing.h"

#include "ui/document/strings.h"

namespace rs {

Browsing::Browsing(Document& document) : document_(document) {
  forget();
  connect(&document, &Document::reset, this, &Browsing::forget);
  connect(&document, &Document::datasetChanged, this, &Browsing::followDataset);
  connect(&document, &Document::stateChanged, this, &Browsing::goToWanted);
}

void Browsing::forget() {
  scope_ = {};
  history_.clear();
  wanted_.reset();
  currentRow_.reset();
  rows_ = std::make_shared<const Rows>();
  setSelection({});
  emit scopeChanged();
  emit rowsChanged();
  emit currentChanged();
}

std::shared_ptr<const Rows> Browsing::rowsInScope() const {
  const DatasetPtr& dataset = document_.dataset();
  if (!dataset) return std::make_shared<const Rows>();
  if (scope_.records) return std::make_shared<const Rows>(*scope_.records);
  return std::make_shared<const Rows>(scope_.isWhole() ? Rows::ofDataset(dataset)
                                                       : Rows::ofShards(dataset, scope_.shards));
}

void Browsing::followDataset(const DatasetPtr& before) {
  const Dataset& after = *document_.dataset();
  std::optional<std::uint64_t> record = currentRecord();
  if (before && numbersMoved(*before, after)) {
    if (record) record = renumbered(*before, after, *record);
    if (scope_.records) scope_.records = std::make_shared<const RecordSet>(renumbered(*before, after, *scope_.records));
    std::erase_if(history_, [](const Place& place) { return place.scope.records != nullptr; });
    setSelection(renumbered(*before, after, *selection_));
  }
  setRows(rowsInScope(), record);
  goToWanted();
}

/// Stays on `record` if it is among the rows, with the selection as it is.
void Browsing::setRows(std::shared_ptr<const Rows> rows, std::optional<std::uint64_t> record) {
  const std::optional<std::uint64_t> formerRecord = currentRecord();
  const std::optional<std::uint64_t> formerRow = currentRow_;
  const bool onGap = currentRow_ && !record && *currentRow_ < rows->size();
  rows_ = std::move(rows);
  if (!onGap) currentRow_ = record ? rows_->rowOf(*record) : std::nullopt;
  if (currentRow_ != formerRow) anchorRow_ = currentRow_.value_or(0);
  emit rowsChanged();
  if (!currentRow_ && rows_->size() > 0) {
    choose(rows_->at(0).gap != nullptr && rows_->size() > 1 ? 1 : 0);
  } else if (currentRow_ != formerRow || currentRecord() != formerRecord) {
    emit currentChanged();
  }
}

QString Browsing::whyEmpty() const {
  if (document_.state() == Document::State::Indexing) return "Looking for records…";
  return scope_.isWhole() ? "This dataset has no records." : "No records here. Back (Alt+Left) shows the former list.";
}

void Browsing::narrowTo(Scope scope) {
  history_.push_back({scope_, currentRecord()});
  show({std::move(scope), currentRecord()});
}

void Browsing::back() {
  if (history_.empty()) return;
  Place place = std::move(history_.back());
  history_.pop_back();
  show(std::move(place));
}

void Browsing::show(Place place) {
  scope_ = std::move(place.scope);
  currentRow_.reset();
  // Records that are out of sight must not stay selected, or Run would take them.
  setSelection({});
  setRows(rowsInScope(), place.record);
  if (currentRow_) choose(*currentRow_);
  emit scopeChanged();
  emit currentChanged();
}

std::optional<std::uint64_t> Browsing::currentRecord() const {
  if (!currentRow_) return std::nullopt;
  const Row row = rows_->at(*currentRow_);
  return row.gap == nullptr ? std::optional(row.record) : std::nullopt;
}

void Browsing::choose(std::uint64_t row, Choice choice) {
  if (row >= rows_->size()) return;
  currentRow_ = row;
  const std::optional<std::uint64_t> record = currentRecord();
  if (choice == Choice::Extend) {
    setSelection(rows_->recordsIn({std::min(anchorRow_, row), std::max(anchorRow_, row) + 1}));
  } else if (choice != Choice::Keep) {
    anchorRow_ = row;
    RecordSet selection = choice == Choice::Toggle ? *selection_ : RecordSet();
    if (record) selection.contains(*record) ? selection.remove({*record, *record + 1}) : selection.add(*record);
    setSelection(std::move(selection));
  }
  emit currentChanged();
}

void Browsing::selectAll() {
  selection_ = {rows_, &rows_->records()};
  emit selectionChanged();
}

void Browsing::setSelection(RecordSet selection) {
  selection_ = std::make_shared<const RecordSet>(std::move(selection));
  emit selectionChanged();
}

void Browsing::goToRecord(std::uint64_t record) {
  wanted_ = record;
  goToWanted();
}

void Browsing::goToWanted() {
  const DatasetPtr& dataset = document_.dataset();
  if (!wanted_ || !dataset) return;
  const Status exists = dataset->requireRecord(*wanted_);
  if (!exists && document_.state() == Document::State::Indexing) return;
  const std::uint64_t record = *std::exchange(wanted_, std::nullopt);
  if (!exists) {
    emit recordNotFound(sentence(exists.error().message));
    return;
  }
  if (!rows_->records().contains(record)) narrowTo({});
  if (const auto row = rows_->rowOf(record)) choose(*row);
}

}  // namespace rs
