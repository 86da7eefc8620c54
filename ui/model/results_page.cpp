#include "ui/model/results_page.h"

#include <QCompleter>
#include <QLineEdit>
#include <cmath>

#include "core/model/metrics/pixel_trial.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/labelling.h"
#include "ui/document/model_session.h"
#include "ui/document/prediction_text.h"
#include "ui/document/sorting.h"
#include "ui/document/strings.h"
#include "ui/model/other_model_bar.h"
#include "ui/model/prediction_strip.h"
#include "ui/model/slices_view.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

std::string scoresText(const Evaluator& evaluator) {
  const std::string scored = counted(evaluator.scored(), "record");
  std::string text;
  if (evaluator.scoring().task() == Task::Classes) {
    text = fmt::format("Accuracy {}: {} of {}.", evaluator.accuracyText(), grouped(evaluator.correct()), scored);
    if (evaluator.outsideConfusion() > 0) {
      text += fmt::format(" The matrix has the first {} classes, and leaves out {}.", grouped(Evaluator::kMaxClasses),
                          counted(evaluator.outsideConfusion(), "record"));
    }
  } else {
    const RegressionErrors errors = evaluator.errors();
    text = fmt::format("Error over {}: mean absolute {:.4g}, root mean square {:.4g}, mean {:.4g}.", scored,
                       errors.meanAbsolute, errors.rootMeanSquare, errors.mean);
    if (evaluator.pointStride() > 1) text += fmt::format(" The plot has one in {}.", grouped(evaluator.pointStride()));
  }
  if (evaluator.notANumber() > 0)
    text += fmt::format(" The output is NaN for {}, counted as wrong.", grouped(evaluator.notANumber()));
  if (evaluator.unscored() > 0)
    text += fmt::format(" {} no usable label or output.", counted(evaluator.unscored(), "has", "have"));
  if (evaluator.scoring().form == Scoring::Form::MultiLabel) {
    text += "\nRecords have several labels. One is right if all its classes are, at a threshold of 0.5.";
  }
  return text;
}

QString thresholdText(const ModelResults& results) {
  const double threshold = results.scoringChoice().threshold.value_or(0.5);
  return threshold == 0.5 ? "" : qt(fmt::format(" Class 1 is predicted above {}.", threshold));
}

/// Caveats about the metrics.
QString feedingText(const ModelSession& session) {
  const RunChoices& choices = session.choices();
  std::string text;
  if (choices.pixelRange) {
    const std::string& evidence = session.pixelEvidence();
    text += fmt::format(" Pixels are fed as {}{}.", pixelRangeText(*choices.pixelRange),
                        evidence.empty() ? "" : ", " + evidence);
  }
  if (choices.batch > 1) text += fmt::format(" Run in batches of {}.", grouped(choices.batch));
  return qt(text);
}

QString whyNoScores(const ModelResults& results, const ResultSummary& summary) {
  if (summary.records == 0) return "No results to score.";
  if (summary.rejected.size() == summary.records) return "The model rejected every record.";
  if (!summary.evaluator) return sentence(results.whyUnscored()) + " The outputs are in the table.";
  if (!results.scoringChoice().label)
    return "The predictions are in the table and the gallery. To score them, choose the label above.";
  return qt(fmt::format("These records have no {} that can be compared with output {}.",
                        quoteName(*results.scoringChoice().label), quoteName(results.evaluator()->scoring().output)));
}

}  // namespace

ResultsPage::ResultsPage(Document& document, Browsing& browsing, Filtering& filtering, Sorting& sorting,
                         ModelSession& model, Labelling& labels, const TaskSource& tasks)
    : document_(document),
      browsing_(browsing),
      sorting_(sorting),
      model_(model),
      labels_(labels),
      listed_(new ListedResults(document, browsing, model, this)),
      wrong_(makeButton("listWrong", "", "", [this] { list("wrong predictions", listed_->outcome().summary->wrong); })),
      rejected_(makeButton("listRejected", "", "",
                           [this] { list("rejected by the model", listed_->outcome().summary->rejected); })),
      worst_(makeButton("listWorst", "Worst first", "", [this] { listWorst(); })),
      confusion_(new ConfusionView(browsing, model, labels)),
      threshold_(new ThresholdView(model)),
      strip_(new PredictionStrip(browsing, model, labels)) {
  coverage_->setContentsMargins(10, 0, 8, 4);
  coverage_->setWordWrap(true);
  scatter_->setDescriber([this](int /*series*/, int index) {
    const ScatterPoint& point = points_[index];
    return qt(
        fmt::format("Record {}: label {:.6g}, predicted {:.6g}", grouped(point.record), point.label, point.predicted));
  });
  task_->addItems({"automatic", "classes", "a value"});
  QBoxLayout* row = hbox({}, {10, 6, 8, 0}, 6);
  for (const auto& [title, box] : {std::pair("Label", label_), {"Output", output_}, {"Read as", task_}}) {
    named(box, QString("judging") + title, title);
    box->setToolTip("A change runs the model again on the records that have results");
    row->addWidget(new QLabel(title));
    row->addWidget(box, 1);
    connect(box, &QComboBox::activated, this, &ResultsPage::chooseScoring);
  }
  label_->setEditable(true);
  label_->setInsertPolicy(QComboBox::NoInsert);
  label_->completer()->setCompletionMode(QCompleter::PopupCompletion);
  label_->setToolTip("A key, or an expression such as tips > 0.2 * fare. A test that holds is class 1");
  row->setStretchFactor(label_, 3);
  connect(label_->lineEdit(), &QLineEdit::returnPressed, this, &ResultsPage::chooseScoring);
  baseline_->setContentsMargins(10, 0, 8, 2);
  views_->setDocumentMode(true);
  views_->addTab(
      widgetOf(vbox({toolRow({mutedLabel("Rows are labels, and columns are predictions.")}), {confusion_, 1}})),
      "Confusion");
  views_->addTab(scatter_, "Errors");
  views_->addTab(classes_, "Classes");
  views_->addTab(threshold_, "Threshold");
  views_->addTab(new SlicesView(filtering, model, labels, *listed_, tasks), "Slices");
  connect(classes_, &FigureTable::chosen, this, &ResultsPage::listClass);
  pages_->addWidget(instead_);
  pages_->addWidget(views_);
  pages_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  QWidget* figures = toolRow({{summary_, 1}, wrong_, rejected_, worst_});
  strip_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
  setLayout(vbox({widgetOf(row),
                  figures,
                  baseline_,
                  coverage_,
                  new OtherModelBar(browsing, model, *listed_),
                  {pages_, 1},
                  strip_}));
  connect(views_, &QTabWidget::currentChanged, this, [this](int view) { strip_->setVisible(view <= 1); });

  connect(listed_, &ListedResults::changed, this, &ResultsPage::refresh);
  connect(&model, &ModelSession::runChanged, this, [this] {
    if (!model_.running()) refresh();
  });
  connect(&labels, &Labelling::changed, this, &ResultsPage::refresh);
  connect(&model, &ModelSession::planChanged, this, &ResultsPage::offerScoringChoices);
  connect(&document, &Document::keysChanged, this, &ResultsPage::offerScoringChoices);
  connect(scatter_, &Chart::clicked, this,
          [this](int /*series*/, int index) { browsing_.goToRecord(points_[index].record); });
}

void ResultsPage::showEvent(QShowEvent* /*event*/) {
  offerScoringChoices();
  refresh();
}

void ResultsPage::offerScoringChoices() {
  if (!isVisible()) return;
  const ScoringChoice scoringChoice = model_.scoringChoice();
  std::vector<std::string> outputs;
  if (const auto& plan = model_.plan()) {
    for (const Port& output : plan->signature.outputs) outputs.push_back(output.name);
  }
  if (!label_->lineEdit()->isModified()) {
    offerKeysIn(*label_, "none", document_.keys(), scoringChoice.label);
    if (scoringChoice.label && label_->currentIndex() == 0) label_->setEditText(qt(*scoringChoice.label));
  }
  offerKeysIn(*output_, "automatic", outputs, scoringChoice.output);
  task_->setCurrentIndex(scoringChoice.task ? 1 + static_cast<int>(*scoringChoice.task) : 0);
}

void ResultsPage::chooseScoring() {
  ScoringChoice scoringChoice{keyChosenIn(*label_), keyChosenIn(*output_).value_or("")};
  if (const QString typed = label_->currentText().trimmed(); typed != label_->itemText(label_->currentIndex()))
    scoringChoice.label = typed.isEmpty() ? std::nullopt : std::optional(typed.toStdString());
  label_->lineEdit()->setModified(false);
  if (task_->currentIndex() > 0) scoringChoice.task = static_cast<Task>(task_->currentIndex() - 1);
  model_.setScoringChoice(std::move(scoringChoice));
}

void ResultsPage::refresh() {
  const ListedResults::Outcome& outcome = listed_->outcome();
  const auto& [results, summary, coverage] = std::tie(outcome.results, outcome.summary, outcome.coverage);
  if (!summary) confusion_->setSummary(nullptr);
  if (!isVisible()) return;
  const Evaluator* evaluator = summary && summary->evaluator ? &*summary->evaluator : nullptr;
  const bool scored = evaluator != nullptr && evaluator->scored() > 0;

  output_->setItemText(0, results && results->evaluator() != nullptr && results->scoringChoice().output.empty()
                              ? shown(results->evaluator()->scoring().output, 80) + " (automatic)"
                              : "automatic");
  for (const auto& [button, records, word] :
       {std::tuple(wrong_, &ResultSummary::wrong, " wrong"), {rejected_, &ResultSummary::rejected, " rejected"}}) {
    const std::uint64_t count = summary ? ((*summary).*records).size() : 0;
    button->setText(qt(grouped(count) + word));
    button->setVisible(count > 0);
  }
  worst_->setVisible(scored && !evaluator->worst().empty());
  strip_->setVisible(summary != nullptr && (!scored || views_->currentIndex() <= 1));
  // With nothing to draw, the current record's outputs take the space.
  pages_->setVisible(scored || !summary);
  const QString partial = model_.running() ? "Partial. " : "";
  summary_->setText(scored ? partial + qt(scoresText(*evaluator)) + thresholdText(*results)
                           : (summary ? whyNoScores(*results, *summary) : ""));
  coverage_->setText(coverage + feedingText(model_));
  coverage_->setVisible(summary != nullptr);
  baseline_->setVisible(scored);
  pages_->setCurrentIndex(scored ? 1 : 0);
  instead_->setText(
      model_.running()
          ? "Starting the model…"
          : "Run the model to see its accuracy or its error. Its predictions also join the table and the gallery.");
  if (!scored) return;
  const std::size_t commonest = evaluator->commonestClass().value_or(0);
  baseline_->setText(qt(evaluator->baselineText(
      classText(commonest, evaluator->className(commonest), results->scoringChoice(), labels_.naming())
          .toStdString())));
  baseline_->setFont(evaluator->beatsBaseline() ? font() : boldFont());
  const bool values = evaluator->scoring().task() == Task::Regression;
  const bool classes = !values && evaluator->scoring().form != Scoring::Form::MultiLabel;
  for (int view = 0; const bool applies : {classes, values, classes, !outcome.curve.empty()})
    views_->setTabVisible(view++, applies);
  if (values) showScatter(*evaluator);
  if (classes) showClasses(*evaluator);
  if (!outcome.curve.empty()) threshold_->setCurve(outcome.curve, results->scoringChoice().threshold.value_or(0.5));
}

void ResultsPage::showClasses(const Evaluator& evaluator) {
  confusion_->setSummary(listed_->outcome().summary);
  std::vector<FigureRow> rows;
  for (const ClassFigures& each : evaluator.classFigures()) {
    const QString name =
        classText(rows.size(), evaluator.className(rows.size()), model_.scoringChoice(), labels_.naming());
    rows.push_back({{{name},
                     FigureCell::ofCount(each.support),
                     FigureCell::ofCount(each.predicted),
                     FigureCell::ofShare(each.precision()),
                     FigureCell::ofShare(each.recall()),
                     FigureCell::ofShare(each.f1())}});
  }
  classes_->setRows({"Class", "Labelled", "Predicted", "Precision", "Recall", "F1"}, std::move(rows));
}

void ResultsPage::listClass(std::size_t number) {
  const Evaluator& evaluator = *listed_->outcome().summary->evaluator;
  RecordSet records;
  for (const auto& [place, cell] : evaluator.confusion()) {
    if (place.first == number) records.add(cell.records);
  }
  list("label " + classText(number, evaluator.className(number), model_.scoringChoice(), labels_.naming()),
       std::move(records));
}

void ResultsPage::showScatter(const Evaluator& evaluator) {
  points_ = evaluator.points();
  Series series;
  for (const ScatterPoint& point : points_) {
    series.x.push_back(point.label);
    series.y.push_back(point.predicted);
  }
  scatter_->showPoints({std::move(series)});
  scatter_->setAxisTitles(shown(model_.scoringChoice().label.value_or(""), 60), "predicted");
}

void ResultsPage::list(const QString& title, RecordSet records) {
  browsing_.narrowTo({.title = title + (model_.running() ? " (partial)" : ""),
                      .records = std::make_shared<const RecordSet>(std::move(records)),
                      .predictions = model_.generation()});
}

void ResultsPage::listWorst() {
  const std::shared_ptr<const ResultSummary> summary = listed_->outcome().summary;
  const Evaluator& evaluator = *summary->evaluator;
  const Scoring::Form form = evaluator.scoring().form;
  if (form == Scoring::Form::Class) return list("wrong predictions", summary->wrong);
  RecordSet records;
  for (const std::uint64_t record : evaluator.worst()) records.add(record);
  const QString title = qt(counted(records.size(), "prediction") + ", worst first");
  list(title, std::move(records));
  const bool byError = form == Scoring::Form::Value;
  sorting_.sortBy(
      SortKey{.column = {byError ? ModelResults::kError : ModelResults::kLabelScore, true}, .descending = byError});
}

}  // namespace rs
