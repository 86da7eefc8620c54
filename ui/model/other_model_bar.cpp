#include "ui/model/other_model_bar.h"

#include "ui/document/browsing.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {

OtherModelBar::OtherModelBar(Browsing& browsing, ModelSession& model, const ListedResults& listed)
    : model_(model),
      listed_(listed),
      text_(named(plainLabel(), "otherScores")),
      run_(makeButton("runOther", "Run it too", "play", [this] { model_.runOther(); })),
      disagreements_(makeButton("listDisagreements", "", "", [this, &browsing] {
        browsing.narrowTo({.title = "the two models disagree",
                           .records = listed_.outcome().disagreements,
                           .predictions = model_.generation()});
      })) {
  QPushButton* swap = makeButton("swapModels", "", "swap", [this] { model_.swapWithOther(); });
  QPushButton* drop = makeButton("closeOther", "", "close", [this] { model_.other()->close(); });
  for (const auto& [button, title] : {std::pair(swap, "Swap the two models"), {drop, "Close the other model"}}) {
    button->setToolTip(title);
    button->setAccessibleName(title);
  }
  setLayout(vbox({toolRow({{text_, 1}, run_, disagreements_, swap, drop})}));
  connect(&listed, &ListedResults::changed, this, &OtherModelBar::refresh);
  for (const auto signal : {&ModelSession::modelChanged, &ModelSession::runChanged})
    connect(model.other(), signal, this, &OtherModelBar::refresh);
  hide();
}

void OtherModelBar::refresh() {
  const ModelSession& other = *model_.other();
  const ListedResults::Outcome& outcome = listed_.outcome();
  setVisible(other.model().has_value());
  const auto& summary = outcome.otherSummary;
  const Evaluator* sums =
      summary && summary->evaluator && summary->evaluator->scored() > 0 ? &*summary->evaluator : nullptr;
  std::string figure = !outcome.summary ? "is kept to compare with" : summary ? "has no score here" : "has not run";
  if (sums != nullptr) {
    figure = sums->scoring().task() == Task::Classes
                 ? "has an accuracy of " + sums->accuracyText()
                 : "has a mean absolute error of " + roughNumber(sums->errors().meanAbsolute);
    figure += " over " + counted(sums->scored(), "record");
  }
  text_->setText(qt(fmt::format("The other model, {}, {}.", other.name(), other.running() ? "is running" : figure)));
  run_->setVisible(!other.running() && outcome.summary && (!summary || summary->records < outcome.summary->records));
  disagreements_->setVisible(summary != nullptr);
  if (!summary) return;
  disagreements_->setText(qt("They disagree on " + grouped(outcome.disagreements->size())));
  disagreements_->setEnabled(!outcome.disagreements->empty());
}

}  // namespace rs
