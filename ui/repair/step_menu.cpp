#include "ui/repair/step_menu.h"

#include <QDialog>
#include <QDialogButtonBox>

#include "ui/controls/expression_edit.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/document/tagging.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

StepMenu::StepMenu(const TaskSource& tasks, const FindingBoard& findings, const Tagging& tagging, Use add,
                   QWidget* parent)
    : QMenu(parent), tasks_(tasks), findings_(findings), tagging_(tagging), add_(std::move(add)) {
  connect(this, &QMenu::aboutToShow, this, &StepMenu::fill);
}

void StepMenu::fill() {
  using enum RepairStep::Kind;
  clear();
  const auto offer = [this](const QString& text, const std::vector<RepairStep>& steps) {
    addAction(text, this, [this, steps] { std::ranges::for_each(steps, add_); })->setEnabled(!steps.empty());
  };
  const auto offerToAsk = [this](const QString& text, RepairStep::Kind kind) {
    addAction(text, this, [this, kind] { ask({kind}, add_); });
  };
  std::vector<RepairStep> fixes;
  for (const FindingPtr& finding : findings_.all()) {
    if (const auto step = stepFor(*finding); step && finding->severity != Severity::Note) fixes.push_back(*step);
  }
  offer("&Fix or drop all that has a warning or an error", fixes);
  addSeparator();
  for (const std::string& name : tagging_.names())
    offer("Drop those tagged “" + menuText(shown(name, 40)) + "”", {{Keep, "not tagged(" + filterString(name) + ")"}});
  offer("Drop &repeats", {{Fix, ruleName(Rule::Duplicate)}});
  const DatasetPtr& dataset = tasks_.document().dataset();
  const auto splits = dataset ? splitsOf(*dataset, dataset->allRecords()) : std::vector<std::string>();
  for (const std::string& split : splits.size() > 1 ? splits : std::vector<std::string>())
    offer(qt("Drop from the other splits what is also in " + split), {{DropLeaks, split}});
  addAction("Drop what is also in &another file…", this, [this] {
    askForPaths(parentWidget(), {.title = "Drop the records that are also in", .setting = "folders/data"},
                [this](const QStringList& paths) { add_({DropLeaks, localPath(paths[0])}); });
  });
  offerToAsk("&Keep only the records that match…", Keep);
  offerToAsk("Keep only the &objects that match…", KeepObjects);
  addSeparator();
  offerToAsk("&Set a feature…", Set);
  offerToAsk("Re&name a feature…", Rename);
  offerToAsk("&Drop a feature…", Drop);
  addSeparator();
  offer("Sh&uffle", {{Shuffle, "1"}});
  offerToAsk("Choose the number of s&hards…", Shards);
}

void StepMenu::ask(const RepairStep& step, const Use& use) {
  constexpr std::array kExamples{
      "label != 7",  "train", "bad-box", "image/object/class/label != 3", "label=label - 1", "image/format",
      "lable=label", "1",     "16"};
  const auto kind = static_cast<std::size_t>(step.kind);
  auto* dialog = new QDialog(parentWidget());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("A step of the repair");
  auto* text = named(new ExpressionEdit(tasks_.document(), tasks_.columns()), "stepText", kRepairOptions.at(kind).help);
  text->setText(qt(step.text));
  text->setPlaceholderText(QString("Such as ") + kExamples.at(kind));
  text->setMinimumWidth(460);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  dialog->setLayout(
      vbox({new QLabel(QString(kRepairOptions.at(kind).help) + ':'), text, buttons}, kStyleMargins, kStyleSpacing));
  connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  connect(text, &ExpressionEdit::entered, dialog, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  connect(text, &ExpressionEdit::escaped, dialog, &QDialog::reject);
  connect(dialog, &QDialog::accepted, this, [text, use, step] {
    if (!text->expression().empty()) use({step.kind, text->expression()});
  });
  dialog->open();
}

}  // namespace rs
