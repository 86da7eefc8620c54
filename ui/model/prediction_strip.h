// What the model made of the current record, to stand under a list. UI thread only.
#pragma once

#include <QLabel>
#include <QStackedWidget>

#include "ui/model/answer_view.h"

namespace rs {

class PredictionStrip : public QWidget {
  Q_OBJECT

 public:
  explicit PredictionStrip(Workspace& workspace);

  [[nodiscard]] QSize sizeHint() const override { return {400, 140}; }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();

  Workspace& workspace_;
  std::shared_ptr<const Prediction> drawn_;
  QLabel* heading_;
  QStackedWidget* pages_ = new QStackedWidget;
  AnswerView* view_;
  QLabel* instead_;
};

}  // namespace rs
