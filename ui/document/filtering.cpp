#include "ui/document/filtering.h"

#include <chrono>

#include "core/query/find.h"
#include "core/query/likeness.h"
#include "ui/document/browsing.h"
#include "ui/document/column_layout.h"
#include "ui/document/document.h"

namespace rs {
namespace {

/// Each update copies all the matches so far, so updates become rarer as they cost more.
class UpdateThrottle {
 public:
  void showIfDue(absl::FunctionRef<void()> show) {
    const auto start = Clock::now();
    if (start < due_) return;
    show();
    const auto end = Clock::now();
    due_ = end + std::max<Clock::duration>(std::chrono::milliseconds(100), 10 * (end - start));
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point due_;
};

}  // namespace

/// A search that outlives each version of a dataset.
class Filtering::Search : public Finder {
 public:
  using Finder::Finder;

  void moveTo(const DatasetPtr& dataset) {
    if (dataset_ && numbersMoved(*dataset_, *dataset)) renumber(*dataset_, *dataset);
    dataset_ = dataset;
  }

 private:
  DatasetPtr dataset_;
};

Filtering::Filtering(Document& document, Browsing& browsing, const ColumnLayout& columns)
    : document_(document), browsing_(browsing), columns_(columns) {
  connect(&columns, &ColumnLayout::computedChanged, this, &Filtering::followColumns);
  connect(&browsing, &Browsing::scopeChanged, this, &Filtering::restart);
  connect(&document, &Document::datasetChanged, this, &Filtering::advance);
  connect(&document, &Document::stateChanged, this, &Filtering::advance);
  connect(&document, &Document::readingsChanged, this, &Filtering::followReadings);
  connect(&searching_, &Job::threw, this, &Filtering::cancel);
  connect(&searching_, &Job::busyChanged, this, &Filtering::advance, Qt::QueuedConnection);
}

void Filtering::apply(const std::string& text, Among among) {
  const bool blank = text.find_first_not_of(" \t\r\n") == std::string::npos;
  if (const auto filter = Filter::parse(text); !filter && !blank) return setText(text, filter.error());
  browsing_.filterBy(blank ? "" : text, among == Among::Scope ? browsing_.scope() : Scope());
}

void Filtering::narrowBy(const std::string& test) {
  apply(bothFilters(browsing_.filter(), test), Among::Scope);
}

void Filtering::setText(std::string text, std::optional<ExpressionError> error) {
  text_ = std::move(text);
  error_ = std::move(error);
  emit textChanged();
}

void Filtering::cancel() {
  if (browsing_.search() != Browsing::Search::Running) return;
  searching_.cancel();
  search_.reset();
  browsing_.setMatches(browsing_.unsortedRows(), Browsing::Search::Cancelled);
}

void Filtering::restart() {
  searching_.cancel();
  const auto filter = Filter::parse(browsing_.filter());
  search_ = filter ? std::make_shared<Search>(*filter) : nullptr;
  const auto holdsPictures = [this](const std::string& key) {
    return document_.readings().holdsPictures(key) || document_.readings().views().contains(key);
  };
  needsReadings_ = filter && (filter->needsReadings() || std::ranges::any_of(filter->keys(), holdsPictures));
  searched_ = finished_ = nullptr;
  progress_ = 0;
  failures_ = 0;
  setText(browsing_.filter(), std::nullopt);
  advance();
}

void Filtering::followReadings() {
  if (needsReadings_ && searched_) {
    browsing_.searchAgain();
  } else {
    advance();
  }
}

void Filtering::followColumns() {
  const auto filter = Filter::parse(browsing_.filter());
  if (filter && !filter->columns().empty()) browsing_.searchAgain();
}

void Filtering::advance() {
  const DatasetPtr& dataset = document_.dataset();
  if (!search_ || !dataset || searching_.busy()) return;
  const bool isLast = document_.state() != Document::State::Indexing;
  if (dataset == (isLast ? finished_ : searched_)) return;
  if (needsReadings_ && !document_.sampled() && dataset->recordCount() > 0) return;
  searched_ = dataset;
  finished_ = isLast ? dataset : nullptr;
  searching_.start([this, dataset, isLast, search = search_, scope = browsing_.scope(), readings = document_.readings(),
                    columns = columns_.computed()](const Job::Context& job) {
    search->moveTo(dataset);
    const std::shared_ptr<const Rows> among = scope.rowsOf(dataset);
    UpdateThrottle pace;
    const auto show = [&] {
      const double share =
          static_cast<double>(search->searched().size()) / static_cast<double>(among->records().size());
      job.post([this, dataset, share, rows = std::make_shared<const Rows>(search->matches())] {
        progress_ = share;
        if (browsing_.search() == Browsing::Search::Running && !numbersMoved(*dataset, *document_.dataset()))
          browsing_.setMatches(rows, Browsing::Search::Running);
        emit progressChanged();
      });
    };
    auto found = search->search(*dataset, among->records(),
                                {{job.stop, [&](double) { pace.showIfDue(show); }}, readings, columns});
    // Until all records are known, a key may yet turn up.
    if (found && isLast && dataset->complete()) found = search->checkKeys(*dataset, {{job.stop}, readings, columns});
    if (job.stop.stop_requested()) return;
    job.post([this, failures = search->failures()] { failures_ = failures; });
    job.post([this, dataset, isLast, rows = found.map([&] {
      return std::make_shared<const Rows>(search->matches());
    })] { finishPass(dataset, isLast, rows); });
  });
}

void Filtering::finishPass(const DatasetPtr& dataset, bool wasLast,
                           const ExpressionResult<std::shared_ptr<const Rows>>& found) {
  if (!found) {
    search_.reset();
    browsing_.setMatches(std::make_shared<const Rows>(), Browsing::Search::Failed);
    setText(browsing_.filter(), found.error());
  } else if (!numbersMoved(*dataset, *document_.dataset())) {
    browsing_.setMatches(*found, wasLast ? Browsing::Search::Done : Browsing::Search::Running);
  }
}

}  // namespace rs

#include "moc_filtering.cpp"
