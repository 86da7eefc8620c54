// The prediction for the current record, shown under a list. UI thread only.
#pragma once

#include <QLabel>
#include <QStackedWidget>

#include "ui/document/fwd.h"
#include "ui/model/answer_view.h"
#include "ui/widgets/labels.h"

namespace rs {

class PredictionStrip : public QWidget {
 public:
  PredictionStrip(Browsing& browsing, ModelSession& model, Labelling& labels);

  [[nodiscard]] QSize sizeHint() const override { return {400, 140}; }

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  void refresh();

  Browsing& browsing_;
  ModelSession& model_;
  Labelling& labels_;
  std::array<std::shared_ptr<const Prediction>, 2> drawn_;
  QLabel* heading_ = named(new ElidedLabel, "answerHeading");
  QStackedWidget* pages_ = new QStackedWidget;
  AnswerView* view_;
  QLabel* instead_ = named(placeholderLabel(), "answerProblem");
};

}  // namespace rs
