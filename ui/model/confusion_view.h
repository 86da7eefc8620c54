// A confusion matrix. A click or Enter on a cell lists its records, and Back undoes that. UI thread only.
#pragma once

#include <QTableView>

#include "ui/document/workspace.h"

namespace rs {

class ConfusionView : public QTableView {
  Q_OBJECT

 public:
  explicit ConfusionView(Workspace& workspace);

  /// It must have an evaluator; or null, to let go of it.
  void setSummary(std::shared_ptr<const ResultSummary> summary);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  class Cells;

  void fitCells();
  void listRecords(const QModelIndex& index);

  Workspace& workspace_;
  Cells* cells_;
};

}  // namespace rs
