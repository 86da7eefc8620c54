#include "ui/model/results_page.h"

#include <cmath>

#include "ui/document/strings.h"
#include "ui/model/prediction_strip.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/tool_row.h"

namespace rs {
namespace {

std::string scoresText(const Evaluator& evaluator) {
  const std::string scored = counted(evaluator.scored(), "record");
  std::string text;
  if (evaluator.scoring().task() == Task::Classes) {
    text = fmt::format("Accuracy {}: {} of {}.", evaluator.accuracyText(), grouped(evaluator.correct()), scored);
    if (evaluator.outsideConfusion() > 0) {
      text += fmt::format(" The matrix has the first {} classes, and leaves out {}.", grouped(Evaluator::kMostClasses),
                          counted(evaluator.outsideConfusion(), "record"));
    }
  } else {
    const RegressionErrors errors = evaluator.errors();
    text = fmt::format("Error over {}: mean absolute {:.4g}, root mean square {:.4g}, mean {:.4g}.", scored,
                       errors.meanAbsolute, errors.rootMeanSquare, errors.mean);
    if (evaluator.pointStride() > 1) text += fmt::format(" The plot has one in {}.", grouped(evaluator.pointStride()));
  }
  if (evaluator.unscored() > 0)
    text += fmt::format(" {} no usable label or output.", counted(evaluator.unscored(), "has", "have"));
  if (evaluator.scoring().task() == Task::Classes) text += "\nRows are labels, and columns are predictions.";
  return text;
}

QString whyNoScores(const ModelResults& results) {
  if (results.rejected().size() == results.records().size()) return "The model rejected every record.";
  if (results.evaluator() == nullptr) return sentence(results.whyUnscored()) + " Its outputs are in the table.";
  if (!results.judging().label)
    return "The predictions are in the table and the gallery. To score them, choose the label above.";
  return qt(fmt::format("These records have no {} that can be compared with output {}.",
                        ticked(*results.judging().label), ticked(results.evaluator()->scoring().output)));
}

}  // namespace

ResultsPage::ResultsPage(Workspace& workspace)
    : workspace_(workspace),
      summary_(plainLabel()),
      wrong_(
          makeButton("listWrong", "", "", [this] { list("wrong predictions", workspace_.model.results()->wrong()); })),
      rejected_(makeButton("listRejected", "", "",
                           [this] { list("rejected by the model", workspace_.model.results()->rejected()); })),
      worst_(makeButton("listWorst", "Worst first", "", [this] { listWorst(); })),
      instead_(placeholderLabel()),
      confusion_(new ConfusionView(workspace)),
      strip_(new PredictionStrip(workspace)) {
  summary_->setObjectName("scores");
  scatter_->setObjectName("scatter");
  scatter_->setAccessibleName("Predicted values against labels");
  scatter_->setDescriber([this](int /*series*/, int index) {
    const ScatterPoint& point = points_[index];
    return qt(
        fmt::format("Record {}: label {:.6g}, predicted {:.6g}", grouped(point.record), point.label, point.predicted));
  });
  task_->addItems({"automatic", "classes", "a value"});
  auto* choices = new QWidget;
  auto* row = new QHBoxLayout(choices);
  row->setContentsMargins(10, 6, 8, 0);
  row->setSpacing(6);
  for (const auto& [title, box] : {std::pair("Label", label_), {"Output", output_}, {"Read as", task_}}) {
    box->setObjectName(QString("judging") + title);
    box->setAccessibleName(title);
    box->setToolTip("A change runs the model again on the records that have results");
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    row->addWidget(new QLabel(title));
    row->addWidget(box, 1);
    connect(box, &QComboBox::activated, this, &ResultsPage::chooseJudging);
  }
  for (QWidget* page : std::initializer_list<QWidget*>{instead_, confusion_, scatter_}) pages_->addWidget(page);
  QWidget* figures = toolRow({summary_, wrong_, rejected_, worst_}, summary_);
  strip_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
  stackIn(this, {choices, figures, pages_, strip_}, pages_);

  connect(&workspace.model, &ModelSession::resultsChanged, this, &ResultsPage::refresh);
  connect(&workspace.model, &ModelSession::runChanged, this, [this] {
    if (!workspace_.model.running()) refresh();
  });
  connect(&workspace.survey.labels, &Labelling::changed, this, &ResultsPage::refresh);
  connect(&workspace.model, &ModelSession::planChanged, this, &ResultsPage::offerJudging);
  connect(&workspace.document, &Document::keysChanged, this, &ResultsPage::offerJudging);
  connect(scatter_, &Chart::clicked, this,
          [this](int /*series*/, int index) { workspace_.browsing.goToRecord(points_[index].record); });
}

void ResultsPage::showEvent(QShowEvent* /*event*/) {
  offerJudging();
  refresh();
}

void ResultsPage::offerJudging() {
  if (!isVisible()) return;
  const Judging judging = workspace_.model.judging();
  std::vector<std::string> outputs;
  if (const auto& plan = workspace_.model.plan()) {
    for (const Port& output : plan->signature.outputs) outputs.push_back(output.name);
  }
  offerKeysIn(*label_, "none", workspace_.document.keys(), judging.label);
  offerKeysIn(*output_, "automatic", outputs, judging.output);
  task_->setCurrentIndex(judging.task ? 1 + static_cast<int>(*judging.task) : 0);
}

void ResultsPage::chooseJudging() {
  Judging judging{keyChosenIn(*label_), keyChosenIn(*output_).value_or("")};
  if (task_->currentIndex() > 0) judging.task = static_cast<Task>(task_->currentIndex() - 1);
  workspace_.model.setJudging(std::move(judging));
}

void ResultsPage::refresh() {
  const ModelSession& session = workspace_.model;
  const ModelResults& results = *session.results();
  if (!session.hasResults()) confusion_->setResults(nullptr);
  if (!isVisible()) return;
  const Evaluator* evaluator = results.evaluator();
  const bool scored = evaluator != nullptr && evaluator->scored() > 0;
  output_->setItemText(0, evaluator != nullptr && results.judging().output.empty()
                              ? shown(evaluator->scoring().output, 80) + " (automatic)"
                              : "automatic");
  wrong_->setText(qt(grouped(results.wrong().size()) + " wrong"));
  wrong_->setVisible(!results.wrong().empty());
  rejected_->setText(qt(grouped(results.rejected().size()) + " rejected"));
  rejected_->setVisible(!results.rejected().empty());
  worst_->setVisible(scored && !evaluator->worst().empty());
  strip_->setVisible(session.hasResults());
  // With nothing to score, the current record's outputs take the room.
  pages_->setVisible(scored || !session.hasResults());
  const QString partial = session.running() ? "Partial. " : "";
  summary_->setText(scored ? partial + qt(scoresText(*evaluator)) : (session.hasResults() ? whyNoScores(results) : ""));
  if (!scored) {
    instead_->setText(
        session.running()
            ? "Starting the model…"
            : "Run the model to see its accuracy or its error. Its predictions also join the table and the gallery.");
    pages_->setCurrentWidget(instead_);
  } else if (evaluator->scoring().task() == Task::Classes) {
    confusion_->setResults(session.results());
    pages_->setCurrentWidget(confusion_);
  } else {
    showScatter(*evaluator);
  }
}

void ResultsPage::showScatter(const Evaluator& evaluator) {
  points_ = evaluator.points();
  Series series;
  for (const ScatterPoint& point : points_) {
    series.x.push_back(point.label);
    series.y.push_back(point.predicted);
  }
  scatter_->showPoints({std::move(series)});
  scatter_->setAxisTitles(shown(workspace_.model.judging().label.value_or(""), 60), "predicted");
  pages_->setCurrentWidget(scatter_);
}

void ResultsPage::list(const QString& title, RecordSet records) {
  workspace_.browsing.narrowTo({.title = title + (workspace_.model.running() ? " (partial)" : ""),
                                .records = std::make_shared<const RecordSet>(std::move(records)),
                                .predictions = workspace_.model.generation()});
}

void ResultsPage::listWorst() {
  const ModelResultsPtr results = workspace_.model.results();
  const Evaluator& evaluator = *results->evaluator();
  const Scoring::Form form = evaluator.scoring().form;
  if (form == Scoring::Form::Class) return list("wrong predictions", results->wrong());
  RecordSet records;
  for (const std::uint64_t record : evaluator.worst()) records.add(record);
  const QString title = qt(counted(records.size(), "prediction") + ", worst first");
  list(title, std::move(records));
  const bool byError = form == Scoring::Form::Value;
  workspace_.sorting.sortBy(
      SortKey{.column = {byError ? ModelResults::kError : ModelResults::kLabelScore, true}, .descending = byError});
}

}  // namespace rs
