// How well the model did on the listed records: its figures, and views of where it fails. UI
// thread only.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "ui/document/fwd.h"
#include "ui/model/confusion_view.h"
#include "ui/model/listed_results.h"
#include "ui/model/threshold_view.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/figure_table.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"

namespace rs {

class ResultsPage : public QWidget {
 public:
  ResultsPage(Document& document, Browsing& browsing, Filtering& filtering, Sorting& sorting, ModelSession& model,
              Labelling& labels, const TaskSource& tasks);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void offerScoringChoices();
  void chooseScoring();
  void refresh();
  void showScatter(const Evaluator& evaluator);
  void list(const QString& title, RecordSet records);
  void showClasses(const Evaluator& evaluator);
  void listClass(std::size_t number);
  void listWorst();

  Document& document_;
  Browsing& browsing_;
  Sorting& sorting_;
  ModelSession& model_;
  const Labelling& labels_;
  ListedResults* listed_;
  QComboBox* label_ = compactBox(6);
  QComboBox* output_ = compactBox(6);
  QComboBox* task_ = compactBox(6);
  QLabel* summary_ = named(plainLabel(), "scores");
  QLabel* coverage_ = named(mutedLabel(), "coverage");
  QPushButton* wrong_;
  QPushButton* rejected_;
  QPushButton* worst_;
  QStackedWidget* pages_ = new QStackedWidget;
  QTabWidget* views_ = named(new QTabWidget, "resultViews");
  QLabel* baseline_ = named(plainLabel(), "baseline");
  FigureTable* classes_ = named(new FigureTable, "classFigures", "Figures of each class");
  QLabel* instead_ = placeholderLabel();
  ConfusionView* confusion_;
  ThresholdView* threshold_;
  Chart* scatter_ = named(new Chart, "scatter", "Predicted values against labels");
  std::vector<ScatterPoint> points_;
  QWidget* strip_;
};

}  // namespace rs
