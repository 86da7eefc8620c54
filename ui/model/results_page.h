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
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"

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
  QComboBox* label_ = compactBox(6);
  QComboBox* output_ = compactBox(6);
  QComboBox* task_ = compactBox(6);
  QLabel* summary_ = named(plainLabel(), "scores");
  QLabel* coverage_ = named(mutedLabel(), "coverage");
  QPushButton* wrong_;
  QPushButton* rejected_;
  QPushButton* worst_;
  QStackedWidget* pages_ = new QStackedWidget;
  QLabel* instead_ = placeholderLabel();
  ConfusionView* confusion_;
  Chart* scatter_ = named(new Chart, "scatter", "Predicted values against labels");
  std::vector<ScatterPoint> points_;
  QWidget* strip_;
};

}  // namespace rs
