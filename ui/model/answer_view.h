// One record's outputs, or two side by side: a bar chart of the top classes, and the values. UI thread only.
#pragma once

#include <QStandardItemModel>
#include <QTreeView>

#include "core/model/run/prediction.h"
#include "ui/document/fwd.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/labels.h"

namespace rs {

struct Answer {
  QString title;
  std::shared_ptr<const Prediction> prediction;
};

class AnswerView : public QWidget {
 public:
  /// `name` is that of the table of values. With `opensLists`, each value has its line from the start.
  AnswerView(const ModelSession& model, const Labelling& labels, const char* name, bool opensLists);

  void present(const std::vector<Answer>& answers);

 private:
  void showClasses(const std::vector<Answer>& answers);
  void showValues(const std::vector<Answer>& answers);

  const ModelSession& model_;
  const Labelling& labels_;
  bool opensLists_;
  Chart* chart_ = named(new Chart, "topClasses", "Top classes");
  QTreeView* table_ = new QTreeView;
  QStandardItemModel* values_ = new QStandardItemModel(this);
};

}  // namespace rs
