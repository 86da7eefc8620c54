#include "ui/model/answer_view.h"

#include <QHeaderView>

#include "core/profile/describe.h"
#include "ui/document/labelling.h"
#include "ui/document/model_session.h"
#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

QList<QStandardItem*> lineOf(const QStringList& cells) {
  QList<QStandardItem*> items;
  for (const QString& text : cells) {
    items << new QStandardItem(text);
    items.back()->setToolTip(tooltip(text));
  }
  return items;
}

/// A line for the output, which opens into one for each of its first values.
QList<QStandardItem*> outputLine(const std::vector<Answer>& answers, const NamedArray& output, std::size_t listed) {
  const auto cellsOf = [&](const QString& name, const auto& textOf) {
    QStringList cells{name};
    for (const Answer& answer : answers) {
      const Array* values = outputNamed(*answer.prediction, output.name);
      cells << (values != nullptr ? textOf(*values) : QString());
    }
    return lineOf(cells);
  };
  const auto line = cellsOf(shown(output.name, 200), [](const Array& values) { return valuesText(values, 10); });
  const std::size_t count = output.value.size();
  for (std::size_t i = 0; count > 1 && i < std::min(count, listed); ++i) {
    line.front()->appendRow(cellsOf(QString("[%1]").arg(i), [i](const Array& values) {
      return i < values.size() ? shown(values.text(i), 200) : QString();
    }));
  }
  if (count > std::max<std::size_t>(listed, 1))
    line.front()->appendRow(lineOf({"…", qt(counted(count - listed, "more value"))}));
  return line;
}

}  // namespace

AnswerView::AnswerView(const ModelSession& model, const Labelling& labels, const char* name, bool opensLists)
    : model_(model), labels_(labels), opensLists_(opensLists) {
  chart_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  named(table_, name, "Outputs");
  table_->setModel(values_);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setUniformRowHeights(true);
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  table_->header()->setSectionResizeMode(QHeaderView::Stretch);
  setLayout(hbox({{chart_, 1}, {table_, 1}}, {}, 1));
}

void AnswerView::present(const std::vector<Answer>& answers) {
  showClasses(answers);
  showValues(answers);
}

void AnswerView::showClasses(const std::vector<Answer>& answers) {
  constexpr std::size_t kTopClasses = 5;
  const ScoringChoice scoringChoice = model_.scoringChoice();
  const Evaluator* evaluator = model_.results()->evaluator();
  Evaluation own(scoringChoice);
  if (evaluator == nullptr) own.add(*answers.back().prediction);
  if (evaluator == nullptr) evaluator = own.evaluator();
  const auto isLike = [](const ClassScore& wanted) {
    return [&wanted](const ClassScore& each) { return each.number == wanted.number && each.name == wanted.name; };
  };
  Bars bars;
  std::vector<ClassScore> classes;
  for (std::size_t i = 0; evaluator != nullptr && i < answers.size(); ++i) {
    for (const ClassScore& top : evaluator->scoring().topClasses(*answers[i].prediction, kTopClasses)) {
      if (std::ranges::any_of(classes, isLike(top))) continue;
      classes.push_back(top);
      bars.categories << (top.number ? classText(*top.number, top.name, scoringChoice, labels_.naming())
                                     : shown(top.name, 80));
    }
  }
  chart_->setVisible(!classes.empty());
  if (classes.empty()) return;
  for (const Answer& answer : answers) {
    if (answer.prediction->error) continue;
    const std::vector<ClassScore> all = evaluator->scoring().topClasses(*answer.prediction);
    Series& series = bars.series.emplace_back(Series{answer.title});
    for (const ClassScore& each : classes) {
      const auto found = std::ranges::find_if(all, isLike(each));
      series.y.push_back(found != all.end() ? found->score : 0);
    }
  }
  chart_->setDescriber([bars](int series, int index) {
    return "Class " + bars.categories[index] + ": " + qt(shortest(static_cast<float>(bars.series[series].y[index])));
  });
  for (int index = 0; bars.series.size() == 1 && index < bars.categories.size(); ++index)
    bars.categories[index] += qt(": " + scoreText(bars.series.front().y[index]));
  chart_->showBars(std::move(bars));
}

void AnswerView::showValues(const std::vector<Answer>& answers) {
  constexpr std::size_t kListedValues = 1000;
  QStringList titles{"Output"};
  QStringList errors{"rejected"};
  const Prediction* accepted = nullptr;
  for (const Answer& answer : answers) {
    titles << answer.title;
    errors << shown(answer.prediction->error.value_or(""), 2000);
    if (!answer.prediction->error) accepted = answer.prediction.get();
  }
  values_->clear();
  values_->setHorizontalHeaderLabels(titles);
  if (errors.count(QString()) < std::ssize(answers)) values_->appendRow(lineOf(errors));
  if (accepted == nullptr) return;
  for (const NamedArray& output : accepted->outputs)
    values_->appendRow(outputLine(answers, output, kListedValues / accepted->outputs.size()));
  if (opensLists_) table_->expandAll();
}

}  // namespace rs
