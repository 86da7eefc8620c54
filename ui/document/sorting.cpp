#include "ui/document/sorting.h"

#include "ui/document/browsing.h"
#include "ui/document/column_layout.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"

namespace rs {

Sorting::Sorting(Document& document, Browsing& browsing, const ColumnLayout& columns)
    : document_(document), browsing_(browsing), columns_(columns) {
  connect(&document, &Document::reset, this, [this] { sortBy(std::nullopt); });
  connect(&document, &Document::stateChanged, this, &Sorting::advance);
  connect(&browsing, &Browsing::scopeChanged, this, &Sorting::restart);
  connect(&browsing, &Browsing::rowsChanged, this, &Sorting::advance);
  connect(&sorting_, &Job::threw, this, [this] { sortBy(std::nullopt); });
  connect(&sorting_, &Job::busyChanged, this, &Sorting::advance, Qt::QueuedConnection);
  connect(&columns, &ColumnLayout::computedChanged, this, [this] {
    if (!key_ || !key_->column.computed) return;
    if (!isColumnName(key_->column.name)) return restart();
    findColumn(columns_.computed(), key_->column.name) != nullptr ? restart() : sortBy(std::nullopt);
  });
}

void Sorting::sortBy(std::optional<SortKey> key) {
  key_ = std::move(key);
  isNewKey_ = true;
  resumes_ = false;
  restart();
  if (!key_ && browsing_.isSorted()) browsing_.setSorted(nullptr);
  emit keyChanged();
}

void Sorting::resume(SortKey key) {
  sortBy(std::move(key));
  resumes_ = true;
}

bool Sorting::pending() const {
  return key_ && (isNewKey_ || !browsing_.isSorted());
}

void Sorting::restart() {
  sorting_.cancel();
  source_.reset();
  progress_ = 0;
  advance();
}

void Sorting::advance() {
  const DatasetPtr& dataset = document_.dataset();
  if (!key_ || !dataset || sorting_.busy() || source_ == browsing_.unsortedRows()) return;
  if (document_.state() == Document::State::Indexing || browsing_.search() == Browsing::Search::Running) return;
  source_ = browsing_.unsortedRows();
  sorting_.start([this, dataset, key = *key_, rows = source_, columns = columns_.computed(),
                  readings = document_.readings()](const Job::Context& job) {
    const auto onProgress = [&, percent = 0](double share) mutable {
      if (std::exchange(percent, static_cast<int>(share * 100)) == percent) return;
      job.post([this, share] {
        progress_ = share;
        emit progressChanged();
      });
    };
    auto order = sortRecords(*dataset, key, rows->records(),
                             {.scan = {job.stop, onProgress}, .columns = columns, .readings = readings});
    if (job.stop.stop_requested()) return;
    const auto sorted = order.map([&](std::vector<std::uint64_t>& records) {
      return std::make_shared<const Rows>(rows->records(), std::move(records));
    });
    job.post([this, dataset, sorted] {
      if (!numbersMoved(*dataset, *document_.dataset())) finish(sorted);
    });
  });
}

void Sorting::finish(const Result<std::shared_ptr<const Rows>>& sorted) {
  if (!sorted) {
    // An order from last time may name a model's column, which is not back yet.
    if (!resumes_) emit failed(sentence(sorted.error().message));
    sortBy(std::nullopt);
    return;
  }
  const bool startsOver =
      (std::exchange(isNewKey_, false) && !resumes_) || !(browsing_.isSorted() || browsing_.keepsPlace());
  browsing_.setSorted(*sorted);
  if (startsOver) browsing_.choose(0, browsing_.selectedCount() > 1 ? Browsing::Choice::Keep : Browsing::Choice::Only);
}

}  // namespace rs

#include "moc_sorting.cpp"
