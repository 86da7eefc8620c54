#include "ui/document/browsing.h"

#include "core/dataset/peek.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"

namespace rs {

Browsing::Browsing(Document& document) : document_(document) {
  forget();
  connect(&document, &Document::reset, this, &Browsing::forget);
  connect(&document, &Document::datasetChanged, this, &Browsing::followDataset);
  connect(&document, &Document::stateChanged, this, &Browsing::goToWanted);
  connect(&document, &Document::fetchingChanged, this, [this] {
    // It failed or was cancelled, if the record has not come.
    if (!document_.isFetching() && std::exchange(wantedIsFetched_, false)) wanted_.reset();
  });
}

std::shared_ptr<const Rows> Scope::rowsOf(const DatasetPtr& dataset) const {
  if (!dataset) return std::make_shared<const Rows>();
  if (records) return std::make_shared<const Rows>(*records);
  return std::make_shared<const Rows>(isWhole() ? Rows::ofDataset(dataset) : Rows::ofShards(dataset, shards));
}

Scope carriedOver(Scope scope, const DatasetPtr& before, const DatasetPtr& after) {
  if (scope.records && before && after && numbersMoved(*before, *after))
    scope.records = std::make_shared<RecordSet>(renumbered(*before, *after, *scope.records));
  return scope;
}

void Browsing::forget() {
  history_.clear();
  wanted_.reset();
  keepsPlace_ = false;
  show({});
  emit navigated();
}

void Browsing::followDataset(const DatasetPtr& before) {
  const Dataset& after = *document_.dataset();
  std::optional<std::uint64_t> record = currentRecord();
  if (before && numbersMoved(*before, after)) {
    if (record) record = renumbered(*before, after, *record);
    scope_ = carriedOver(std::move(scope_), before, document_.dataset());
    if (!filter_.empty()) unsorted_ = std::make_shared<const Rows>(renumbered(*before, after, unsorted_->records()));
    sorted_.reset();
    awaited_.reset();
    std::erase_if(history_, [](const Place& place) { return place.scope.records != nullptr; });
    setSelection(renumbered(*before, after, selection()));
  }
  if (filter_.empty()) unsorted_ = scope_.rowsOf(document_.dataset());
  arrange(record);
  goToWanted();
}

/// Stays on `record` if it is among the rows, with the selection as it is.
void Browsing::arrange(std::optional<std::uint64_t> record) {
  const std::shared_ptr<const Rows>& rows = sorted_ ? sorted_ : unsorted_;
  const std::optional<std::uint64_t> formerRecord = currentRecord();
  const std::optional<std::uint64_t> formerRow = currentRow_;
  const bool onGap = currentRow_ && !record && *currentRow_ < rows->size();
  if (rows != rows_) std::ignore = selection();
  rows_ = rows;
  if (!onGap) currentRow_ = record ? rows_->rowOf(*record) : std::nullopt;
  if (currentRow_ != formerRow) anchorRow_ = currentRow_.value_or(0);
  emit rowsChanged();
  if (const auto row = awaited_ ? rows_->rowOf(*awaited_) : std::nullopt) {
    awaited_.reset();
    moveTo(*row, Choice::Only);
  } else if (!currentRow_ && rows_->size() > 0) {
    moveTo(rows_->at(0).gap != nullptr && rows_->size() > 1 ? 1 : 0, Choice::Only);
  } else if (currentRow_ != formerRow || currentRecord() != formerRecord) {
    emit currentChanged();
  }
}

QString Browsing::whyEmpty() const {
  const QString wayBack = " Back (Alt+Left) shows the former list.";
  if (document_.state() == Document::State::Empty) return "No data is open. Open some (Ctrl+O), or drop it here.";
  if (search_ == Search::Running) return "Looking for matches…";
  if (search_ == Search::Cancelled) return "No record had matched when the search was cancelled." + wayBack;
  if (search_ == Search::Failed) return "The filter could not be applied." + wayBack;
  if (!filter_.empty() && document_.isOnlyLooking() && !document_.dataset()->complete())
    return "None of the records fetched so far matches the filter. Read all to search the rest." + wayBack;
  if (!filter_.empty()) return "No record matches the filter." + wayBack;
  if (document_.state() == Document::State::Indexing || document_.isFetching()) return "Looking for records…";
  return scope_.isWhole() ? "This dataset has no records." : "No records here." + wayBack;
}

void Browsing::narrowTo(Scope scope) {
  std::string filter = scope.records || search_ == Search::Failed ? "" : filter_;
  filterBy(std::move(filter), std::move(scope));
}

void Browsing::filterBy(std::string filter, Scope scope) {
  const std::optional<std::uint64_t> record = awaited_ && !currentRow_ ? awaited_ : currentRecord();
  const bool same = filter == filter_ && scope.shards == scope_.shards && scope.records == scope_.records;
  if (!same && search_ != Search::Failed) history_.push_back({scope_, filter_, record});
  keepsPlace_ = false;
  document_.allowFetching();
  show({std::move(scope), std::move(filter), record});
  emit navigated();
}

void Browsing::resume(std::string filter, std::optional<std::uint64_t> record) {
  keepsPlace_ = true;
  show({{}, std::move(filter)});
  awaited_ = record;
}

void Browsing::searchAgain() {
  show({scope_, filter_, awaited_ && !currentRow_ ? awaited_ : currentRecord()});
}

void Browsing::back() {
  if (history_.empty()) return;
  Place place = std::move(history_.back());
  history_.pop_back();
  keepsPlace_ = true;
  show(std::move(place));
  emit navigated();
}

void Browsing::show(Place place) {
  scope_ = std::move(place.scope);
  if (!scope_.shards.empty()) document_.lookInto(scope_.shards.front());
  filter_ = std::move(place.filter);
  search_ = filter_.empty() ? Search::Done : Search::Running;
  unsorted_ = scope_.rowsOf(filter_.empty() ? document_.dataset() : nullptr);
  sorted_.reset();
  currentRow_.reset();
  awaited_ = place.record;
  // Records that are not visible must not stay selected, or Run would take them.
  setSelection({});
  arrange(std::nullopt);
  if (search_ == Search::Done) awaited_.reset();
  emit scopeChanged();
  emit currentChanged();
}

void Browsing::setMatches(std::shared_ptr<const Rows> matches, Search search) {
  unsorted_ = std::move(matches);
  search_ = search;
  if (search == Search::Failed) {
    sorted_.reset();
    wanted_.reset();
    setSelection({});
  }
  arrange(currentRecord());
  if (search == Search::Done || search == Search::Cancelled) awaited_.reset();
  goToWanted();
}

void Browsing::setSorted(std::shared_ptr<const Rows> sorted) {
  sorted_ = std::move(sorted);
  arrange(currentRecord());
}

std::optional<std::uint64_t> Browsing::currentRecord() const {
  if (!currentRow_) return std::nullopt;
  const Row row = rows_->at(*currentRow_);
  return row.gap == nullptr ? std::optional(row.record) : std::nullopt;
}

void Browsing::choose(std::uint64_t row, Choice choice) {
  if (row >= rows_->size()) return;
  awaited_.reset();
  keepsPlace_ = true;
  document_.allowFetching();
  moveTo(row, choice);
}

void Browsing::moveTo(std::uint64_t row, Choice choice) {
  currentRow_ = row;
  const std::optional<std::uint64_t> record = currentRecord();
  if (choice == Choice::Extend) {
    selectedRows_ = {std::min(anchorRow_, row), std::max(anchorRow_, row) + 1};
    selection_ = sorted_ ? nullptr : std::make_shared<const RecordSet>(rows_->recordsIn(selectedRows_));
    emit selectionChanged();
  } else if (choice != Choice::Keep) {
    anchorRow_ = row;
    RecordSet chosen = choice == Choice::Toggle ? selection() : RecordSet();
    if (record) chosen.contains(*record) ? chosen.remove({*record, *record + 1}) : chosen.add(*record);
    setSelection(std::move(chosen));
  }
  emit currentChanged();
}

const RecordSet& Browsing::selection() const {
  if (!selection_) selection_ = std::make_shared<const RecordSet>(rows_->recordsIn(selectedRows_));
  return *selection_;
}

bool Browsing::isSelected(std::uint64_t record) const {
  if (selection_) return selection_->contains(record);
  const auto row = rows_->rowOf(record);
  return row && selectedRows_.contains(*row);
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
  document_.allowFetching();
  wanted_ = record;
  wantedIsFetched_ = false;
  goToWanted();
}

void Browsing::fetchWanted() {
  if (wantedIsFetched_) return;
  const Dataset& dataset = *document_.dataset();
  const std::uint64_t bytes = estimatedBytes(dataset, *wanted_ - dataset.numberedRecords());
  if (bytes <= kSmallDownload) {
    document_.lookUpTo(*wanted_);
    wantedIsFetched_ = true;
    return;
  }
  emit recordNotFound(
      qt(fmt::format("To find record {}, about {} before it must be fetched. Read all, or open one of the later files "
                     "in the Files tab.",
                     grouped(*std::exchange(wanted_, std::nullopt)), roughSize(bytes))));
}

void Browsing::goToWanted() {
  const DatasetPtr& dataset = document_.dataset();
  if (!wanted_ || !dataset) return;
  if (document_.isOnlyLooking() && !dataset->complete() && *wanted_ >= dataset->numberedRecords()) return fetchWanted();
  wantedIsFetched_ = false;
  const Status exists = dataset->requireRecord(*wanted_);
  if (!exists && document_.state() == Document::State::Indexing) return;
  if (exists && search_ == Search::Running && !rows_->records().contains(*wanted_)) return;
  const std::uint64_t record = *std::exchange(wanted_, std::nullopt);
  if (!exists) {
    emit recordNotFound(sentence(exists.error().message));
    return;
  }
  if (!unsorted_->records().contains(record)) {
    const bool filtered = !filter_.empty();
    filterBy("", {});
    if (filtered) emit filterDropped(record);
  }
  if (!rows_->records().contains(record)) setSorted(nullptr);
  if (const auto row = rows_->rowOf(record)) choose(*row);
}

}  // namespace rs

#include "moc_browsing.cpp"
