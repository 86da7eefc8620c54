#include "ui/model/listed_results.h"

#include "core/base/text.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

QString coverageText(std::uint64_t run, std::uint64_t listed, const QString& qualifier) {
  const QString records = qt(counted(listed, "record")) + qualifier;
  if (listed == 0) return "No record is listed.";
  if (run == 0) return "The model has not run on the " + records + ".";
  if (run < listed) return qt("Covers " + grouped(run) + " of the ") + records + "; the rest have not been run.";
  return (listed > 1 && qualifier.isEmpty() ? "Covers all " : "Covers the ") + records + ".";
}

}  // namespace

ListedResults::ListedResults(Document& document, Browsing& browsing, ModelSession& model, QObject* owner)
    : QObject(owner), document_(document), browsing_(browsing), model_(model) {
  connect(&browsing, &Browsing::rowsChanged, this, &ListedResults::followList);
  connect(&browsing, &Browsing::scopeChanged, this, &ListedResults::followList);
  connect(&model, &ModelSession::resultsChanged, this, &ListedResults::followResults);
  connect(model.other(), &ModelSession::resultsChanged, this, &ListedResults::followResults);
  connect(&summing_, &Job::busyChanged, this, [this] {
    if (!summing_.busy() && stale_) sumUp();
  });
}

void ListedResults::followList() {
  // Listing the records behind one of the figures leaves the figures as they are.
  if (browsing_.scope().predictions == model_.generation() && browsing_.filter().empty()) return;
  rows_ = browsing_.isNarrowed() ? browsing_.unsortedRows() : nullptr;
  qualifier_.clear();
  if (!browsing_.scope().isWhole()) qualifier_ += " of “" + browsing_.scope().title + "”";
  if (!browsing_.filter().empty()) {
    const bool partial = browsing_.search() != Browsing::Search::Done;
    qualifier_ += (partial ? " found so far for " : " found for ") + shown(browsing_.filter(), 120);
  }
  if (model_.hasResults()) sumUp();
}

void ListedResults::followResults() {
  if (model_.hasResults()) {
    // Starting over with each batch of a run would never end.
    stale_ = summing_.busy();
    if (!stale_) sumUp();
    return;
  }
  stale_ = false;
  summing_.cancel();
  outcome_ = {};
  followList();
  emit changed();
}

void ListedResults::sumUp() {
  stale_ = false;
  const DatasetPtr& dataset = document_.dataset();
  summing_.start([this, results = model_.results(), other = model_.other()->results(), rows = rows_,
                  qualifier = qualifier_, all = dataset ? dataset->recordCount() : 0](const Job::Context& job) {
    Outcome outcome{results, std::make_shared<const ResultSummary>(rows ? results->summaryOf(rows->records(), job.stop)
                                                                        : results->summary())};
    outcome.coverage = coverageText(outcome.summary->records, rows ? rows->records().size() : all, qualifier);
    outcome.records =
        std::make_shared<const RecordSet>(rows ? results->records().among(rows->records()) : results->records());
    if (outcome.summary->evaluator) outcome.curve = outcome.summary->evaluator->curve().points();
    if (!other->records().empty()) {
      outcome.otherResults = other;
      outcome.otherSummary = std::make_shared<const ResultSummary>(other->summaryOf(*outcome.records, job.stop));
      outcome.disagreements = std::make_shared<const RecordSet>(disagreements(*results, *other, *outcome.records));
    }
    job.post([this, outcome] {
      outcome_ = outcome;
      emit changed();
    });
  });
}

}  // namespace rs

#include "moc_listed_results.cpp"
