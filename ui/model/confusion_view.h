// A confusion matrix. A click or Enter on a cell lists its records, and Back undoes that. UI thread only.
#pragma once

#include <QTableView>

#include "core/model/metrics/model_results.h"
#include "ui/document/fwd.h"

namespace rs {

class ConfusionView : public QTableView {
 public:
  ConfusionView(Browsing& browsing, ModelSession& model, Labelling& labels);

  /// It must have an evaluator; or null, to let go of it.
  void setSummary(std::shared_ptr<const ResultSummary> summary);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  class Cells;

  void fitCells();
  void listRecords(const QModelIndex& index);

  Browsing& browsing_;
  ModelSession& model_;
  Labelling& labels_;
  Cells* cells_;
};

}  // namespace rs
