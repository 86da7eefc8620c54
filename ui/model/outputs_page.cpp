#include "ui/model/outputs_page.h"

#include <QClipboard>
#include <QGuiApplication>

#include "core/model/description.h"
#include "ui/controls/saver.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

OutputsPage::OutputsPage(Document& document, ModelSession& model, const TaskSource& tasks)
    : model_(model), task_(tasks, this), exporting_(tasks, this, UserTask::Effect::Writes) {
  export_ = makeButton("exportModel", "Export as a SavedModel…", "export", [this, saver = new Saver(document, this)] {
    saver->askForPath("Name a new folder for the SavedModel", "saved_model", "",
                      [this](const Path& folder) { exportTo(folder); });
  });
  list_->setFrameShape(QFrame::NoFrame);
  list_->setUniformItemSizes(true);
  typed_->setPlaceholderText("The name of any other tensor in the graph, such as dense/BiasAdd:0");
  code_->setReadOnly(true);
  code_->setFont(fixedFont());
  code_->setLineWrapMode(QPlainTextEdit::NoWrap);
  export_->setToolTip("With the ticked outputs, and with the constants under Inputs built in");
  QPushButton* add = makeButton("addFetch", "Fetch it too", "", [this] { addTyped(); });
  QPushButton* copy = makeButton("copySessionRun", "Copy the code", "copy",
                                 [this] { QGuiApplication::clipboard()->setText(code_->toPlainText()); });
  setLayout(vbox({list_, toolRow({{typed_, 1}, add}), {code_, 1}, toolRow({{status_, 1}, copy, export_})}));
  list_->setMaximumHeight(130);
  setFocusProxy(list_);
  status_->follow(exporting_);
  connect(&exporting_, &UserTask::changed, this, [this] { export_->setEnabled(!exporting_.busy()); });
  connect(&model, &ModelSession::planChanged, this, &OutputsPage::showPlan);
  connect(list_, &QListWidget::itemChanged, this, &OutputsPage::toggle);
  connect(typed_, &QLineEdit::returnPressed, this, &OutputsPage::addTyped);
}

void OutputsPage::showPlan() {
  if (model_.planning()) return;
  const QSignalBlocker blocker(list_);
  const int current = list_->currentRow();
  const auto& plan = model_.plan();
  list_->clear();
  code_->setPlainText(plan ? qt(sessionRunCode(*model_.model(), plan->signature, model_.choices().constants)) : "");
  export_->setVisible(plan && model_.model()->kind == Model::Kind::Checkpoint);
  if (!task_.busy() && !exporting_.busy()) status_->say("This Python fetches the ticked outputs.");
  if (!plan) return;
  std::vector<Port> ports = model_.signature()->outputs;
  const auto has = [](const std::vector<Port>& some, const Port& port) {
    return std::ranges::count(some, port.name, &Port::name) > 0;
  };
  for (const Port& port : plan->signature.outputs) {
    if (!has(ports, port)) ports.push_back(port);
  }
  for (const Port& port : ports) {
    auto* item = new QListWidgetItem(shown(port.name, 200) + "   ·   " + qt(portTypeText(port)), list_);
    item->setData(Qt::UserRole, QByteArray::fromStdString(port.name));
    item->setCheckState(has(plan->signature.outputs, port) ? Qt::Checked : Qt::Unchecked);
  }
  list_->setCurrentRow(current);
}

std::vector<std::string> OutputsPage::ticks() const {
  std::vector<std::string> names;
  for (int row = 0; row < list_->count(); ++row) {
    if (list_->item(row)->checkState() == Qt::Checked)
      names.push_back(list_->item(row)->data(Qt::UserRole).toByteArray().toStdString());
  }
  return names;
}

void OutputsPage::toggle(const QListWidgetItem* item) {
  if (!ticks().empty()) return fetch(ticks());
  const QSignalBlocker blocker(list_);
  list_->item(list_->row(item))->setCheckState(Qt::Checked);
  status_->say("At least one output must be fetched.");
}

void OutputsPage::addTyped() {
  const std::string name = typed_->text().trimmed().toStdString();
  if (name.empty()) return typed_->setFocus();
  std::vector<std::string> fetches = ticks();
  fetches.push_back(name);
  fetch(std::move(fetches));
}

/// A checkpoint's inputs follow from its outputs, so what was chosen for an input that is needed no more is dropped.
void OutputsPage::fetch(std::vector<std::string> fetches) {
  RunChoices choices = model_.choices();
  choices.fetches = std::move(fetches);
  task_.start("Following the graph", UserTask::Needs::Nothing,
              [this, choices](const TaskInputs& inputs) mutable -> Result<Delivery> {
                const auto signature = inputs.model->narrowed(choices.signature, choices.fetches);
                if (!signature) return fail(signature);
                for (auto* chosen : {&choices.features, &choices.constants}) {
                  std::erase_if(*chosen, [&](const auto& input) {
                    return std::ranges::count(signature->inputs, input.first, &Port::name) == 0;
                  });
                }
                return [this, choices] {
                  typed_->clear();
                  status_->say({});
                  model_.setChoices(choices);
                };
              });
}

void OutputsPage::exportTo(const Path& folder) {
  exporting_.start(
      "Exporting the model", UserTask::Needs::Nothing,
      [this, folder, choices = model_.choices()](const TaskInputs& inputs) {
        return exportChosen(*inputs.model, choices, folder, inputs.context.stop).map([&](const Signature& signature) {
          const QString told =
              "Wrote " + shown(folder.string()) + qt(", which takes " + portNames(signature.inputs) + ".");
          return Delivery([this, told] { status_->say(told, icon("tick")); });
        });
      });
}

}  // namespace rs
