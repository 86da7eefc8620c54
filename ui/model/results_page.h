// How well the model did on the listed records: accuracy and a confusion matrix, or errors and a scatter plot. UI
// thread only.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

#include "ui/document/fwd.h"
#include "ui/model/confusion_view.h"
#include "ui/model/listed_results.h"
#include "ui/widgets/chart.h"

namespace rs {

class ResultsPage : public QWidget {
 public:
  ResultsPage(Document& document, Browsing& browsing, Sorting& sorting, ModelSession& model, Labelling& labels);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void offerScoringChoices();
  void chooseScoring();
  void refresh();
  void showScatter(const Evaluator& evaluator);
  void list(const QString& title, RecordSet records);
  void listWorst();

  Document& document_;
  Browsing& browsing_;
  Sorting& sorting_;
  ModelSession& model_;
  ListedResults* listed_;
  QComboBox* label_ = new QComboBox;
  QComboBox* output_ = new QComboBox;
  QComboBox* task_ = new QComboBox;
  QLabel* summary_;
  QLabel* coverage_;
  QPushButton* wrong_;
  QPushButton* rejected_;
  QPushButton* worst_;
  QStackedWidget* pages_ = new QStackedWidget;
  QLabel* instead_;
  ConfusionView* confusion_;
  Chart* scatter_ = new Chart;
  std::vector<ScatterPoint> points_;
  QWidget* strip_;
};

}  // namespace rs
