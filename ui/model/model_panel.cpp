#include "ui/model/model_panel.h"

#include <QBoxLayout>
#include <QHeaderView>

#include <absl/strings/str_join.h>

#include "ui/document/strings.h"
#include "ui/widgets/labels.h"

namespace rs {

ModelPanel::ModelPanel(Workspace& workspace) : workspace_(workspace), heading_(plainLabel()), verdict_(plainLabel()) {
  ports_->setAccessibleName("Inputs and outputs");
  ports_->setHeaderLabels({"Name", "Type and shape", "Value"});
  ports_->setUniformRowHeights(true);
  ports_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  layout->addWidget(heading_);
  layout->addWidget(ports_, 1);
  layout->addWidget(verdict_);
  addWidget(
      placeholderLabel("Choose a SavedModel (Ctrl+M), or drop its folder here, to see its signatures.\nNothing runs "
                       "until you press Run."));
  addWidget(page);
  connect(&workspace.model, &ModelSession::modelChanged, this, &ModelPanel::refresh);
  connect(&workspace.model, &ModelSession::predictionsChanged, this, &ModelPanel::refresh);
  connect(&workspace.browsing, &Browsing::currentChanged, this, &ModelPanel::refresh);
}

void ModelPanel::showEvent(QShowEvent* /*event*/) {
  refresh();
}

void ModelPanel::refresh() {
  if (!isVisible()) return;
  const auto& model = workspace_.model.model();
  setCurrentIndex(model ? 1 : 0);
  if (!model) return;
  heading_->setText(shown(model->folder.string()) + "\nTags: " + shown(absl::StrJoin(model->tags, ", ")));
  ports_->clear();
  const auto& signature = workspace_.model.signature();
  if (!signature) return verdict_->setText("This model has no signature to run.");
  auto* inputs = new QTreeWidgetItem(ports_, {"Inputs"});
  for (const Port& port : signature->inputs) new QTreeWidgetItem(inputs, {shown(port.name), qt(portTypeText(port))});
  addOutputs(*signature);
  ports_->expandAll();
}

void ModelPanel::addOutputs(const Signature& signature) {
  constexpr std::size_t kListedValues = 1000;
  const auto record = workspace_.browsing.currentRecord();
  const Prediction* prediction = record ? workspace_.model.predictionOf(*record) : nullptr;
  auto* outputs = new QTreeWidgetItem(ports_, {"Outputs"});
  for (const Port& port : signature.outputs) {
    auto* item = new QTreeWidgetItem(outputs, {shown(port.name), qt(portTypeText(port))});
    if (prediction == nullptr) continue;
    item->setText(2, outputCell(*prediction, port.name).text);
    const auto output = std::ranges::find(prediction->outputs, port.name, &NamedArray::name);
    const std::size_t count = output == prediction->outputs.end() ? 0 : output->value.size();
    for (std::size_t i = 0; count > 1 && i < std::min(count, kListedValues); ++i) {
      new QTreeWidgetItem(item, {QString("[%1]").arg(i), "", shown(output->value.text(i), 200)});
    }
    if (count > kListedValues)
      new QTreeWidgetItem(item, {"…", "", qt("and " + counted(count - kListedValues, "more value"))});
  }
  if (prediction == nullptr) {
    verdict_->setText("Select records and press Run (Ctrl+R). A model is code: run only those that you trust.");
  } else {
    const QString name = qt("record " + grouped(prediction->record));
    verdict_->setText(prediction->error ? "The model rejected " + name + ": " + shown(*prediction->error, 2000)
                                        : "The values are for " + name + ".");
  }
}

}  // namespace rs
