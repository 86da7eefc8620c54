// The model's scores over the records that are listed, summed up anew whenever either changes. UI thread only.
#pragma once

#include "ui/document/workspace.h"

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
  };

  ListedResults(Workspace& workspace, QObject* owner);

  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

 signals:
  void changed();

 private:
  void followList();
  void followResults();
  void sumUp();

  Workspace& workspace_;
  /// Null for the whole dataset.
  std::shared_ptr<const Rows> rows_;
  /// What they are, to follow "records": " that match label == 7".
  QString qualifier_;
  Outcome outcome_;
  bool stale_ = false;
  Job summing_{Job::Priority::Background};
};

}  // namespace rs
