// The model's scores over the records that are listed, recomputed whenever either changes. UI thread only.
#pragma once

#include "core/dataset/rows.h"
#include "core/model/metrics/model_results.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

class ListedResults : public QObject {
  Q_OBJECT

 public:
  struct Outcome {
    /// Null while there are no results.
    ModelResultsPtr results;
    std::shared_ptr<const ResultSummary> summary;
    /// Which records the summary covers, as a sentence.
    QString coverage;
    /// Those that it covers.
    std::shared_ptr<const RecordSet> records;
    std::vector<CurvePoint> curve;
    /// Of the other model, on those of them that it has run on.
    ModelResultsPtr otherResults;
    std::shared_ptr<const ResultSummary> otherSummary;
    std::shared_ptr<const RecordSet> disagreements;
  };

  ListedResults(Document& document, Browsing& browsing, ModelSession& model, QObject* owner);

  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

 signals:
  void changed();

 private:
  void followList();
  void followResults();
  void sumUp();

  Document& document_;
  Browsing& browsing_;
  ModelSession& model_;
  /// Null for the whole dataset.
  std::shared_ptr<const Rows> rows_;
  /// What they are, to follow "records": " that match label == 7".
  QString qualifier_;
  Outcome outcome_;
  bool stale_ = false;
  Job summing_{Job::Priority::Background};
};

}  // namespace rs
