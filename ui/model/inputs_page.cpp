#include "ui/model/inputs_page.h"

#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

/// The first entries of the list of sources. Keys follow.
enum SourceEntry : std::uint8_t { kAutomaticSource, kConstantSource, kRecordSource };

QString sourceText(const Binding& binding) {
  const QString reason = binding.reason.empty() ? "" : qt(" (" + binding.reason + ")");
  switch (binding.source) {
    case Binding::Source::Record: return "the record" + reason;
    case Binding::Source::Feature: return shown(binding.from, 200) + reason;
    case Binding::Source::Constant: return "the constant " + shown(binding.from, 200);
    case Binding::Source::Default: return "the model's own value";
    case Binding::Source::Unbound: break;
  }
  return "nothing yet";
}

QString batchingText(const RunPlan& plan) {
  if (!plan.ready()) return {};
  if (!plan.takesBatches()) return "The model takes one record a call.";
  if (const std::string why = plan.whyAlone(); !why.empty()) return qt("One record a call, because " + why + ".");
  if (plan.batch > 1 && !plan.safety.obstacle.empty())
    return "A record's outputs may depend on the others in its batch.";
  if (plan.batch != 0) return {};
  return plan.safety.equalLengths.empty()
             ? "Records share calls, which does not change their outputs."
             : "Records of equal lengths share calls, which does not change their outputs.";
}

}  // namespace

InputsPage::InputsPage(Document& document, CurrentRecord& current, ModelSession& model)
    : document_(document),
      current_(current),
      model_(model),
      table_(new FactTable({{"Input", 19}, {"Type and shape", 19}, {"Fed", 29}, {"Steps", 33}})) {
  named(table_, "bindings", "What each input is fed");
  constant_->setPlaceholderText("or a constant: 1.0, false, [1, 2]");
  range_->setToolTip("What the pixel values 0 and 255 become in a float input. You may type LOW to HIGH");
  range_->setEditable(true);
  range_->setInsertPolicy(QComboBox::NoInsert);
  range_->addItems({"automatic", "0 to 255", "0 to 1", "-1 to 1"});
  batch_->setToolTip("Records a call. A number makes such batches even if that changes the outputs");
  batch_->setEditable(true);
  batch_->setInsertPolicy(QComboBox::NoInsert);
  batch_->addItems({"automatic", "1", "32", "256"});
  editor_ = toolRow({new QLabel("Feed it"), source_, {constant_, 1}, new QLabel("Pixel range"), range_});
  setLayout(vbox({{table_, 1}, editor_, toolRow({new QLabel("Batch size"), batch_, {batching_, 1}}), preview_}));
  setFocusProxy(table_);

  connect(&model, &ModelSession::planChanged, this, &InputsPage::refresh);
  connect(&model, &ModelSession::modelChanged, this, [this] { chosenName_.clear(); });
  connect(&current, &CurrentRecord::changed, this, &InputsPage::refresh);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    if (index.isValid()) chosenName_ = plan_->bindings[index.row()].input.name;
    showEditor();
    showPreview();
  });
  connect(source_, &QComboBox::activated, this, &InputsPage::chooseSource);
  connect(constant_, &QLineEdit::returnPressed, this, [this] {
    source_->setCurrentIndex(constant_->text().trimmed().isEmpty() ? kAutomaticSource : kConstantSource);
    chooseSource();
  });
  connect(batch_, &QComboBox::activated, this, &InputsPage::chooseBatch);
  connect(batch_->lineEdit(), &QLineEdit::returnPressed, this, &InputsPage::chooseBatch);
  connect(range_, &QComboBox::activated, this, &InputsPage::choosePixelRange);
  connect(range_->lineEdit(), &QLineEdit::returnPressed, this, &InputsPage::choosePixelRange);
}

void InputsPage::refresh() {
  if (!isVisible()) return;
  feeding_.start([this, plan = model_.plan(), record = current_.record()](const Job::Context& job) {
    std::vector<FedView> views;
    for (std::size_t i = 0; plan && i < plan->bindings.size() && !job.stop.stop_requested(); ++i)
      views.push_back(FedView::of(plan->bindings[i], record ? &record->example : nullptr, plan->readings));
    job.post([this, plan, views, number = record ? std::optional(record->number) : std::nullopt] {
      plan_ = plan;
      views_ = views;
      record_ = number;
      showRows();
    });
  });
}

void InputsPage::showRows() {
  std::vector<FactRow> rows;
  std::optional<int> current;
  std::optional<int> unbound;
  for (int row = 0; row < std::ssize(views_); ++row) {
    const Binding& binding = plan_->bindings[row];
    rows.push_back(
        {{shown(binding.input.name, 200), qt(portTypeText(binding.input)), sourceText(binding), views_[row].steps},
         views_[row].failed ? std::optional(Severity::Error) : std::nullopt});
    if (binding.input.name == chosenName_) current = row;
    if (binding.source == Binding::Source::Unbound && !unbound) unbound = row;
  }
  batching_->setText(plan_ ? batchingText(*plan_) : "");
  if (plan_) batch_->setEditText(plan_->batch == 0 ? batch_->itemText(0) : QString::number(plan_->batch));
  editor_->setEnabled(!rows.empty());
  table_->setRows(std::move(rows));
  table_->setCurrentIndex(table_->model()->index(current.value_or(unbound.value_or(0)), 0));
  showPreview();
}

const Binding* InputsPage::chosen() const {
  const int row = table_->currentIndex().row();
  return row >= 0 ? &plan_->bindings[row] : nullptr;
}

void InputsPage::showEditor() {
  const Binding* binding = chosen();
  if (binding == nullptr) return;
  const RunChoices& choices = model_.choices();
  source_->clear();
  source_->addItems({"automatically", "a constant"});
  source_->addItem("the serialized record", QByteArray::fromStdString(std::string(RunChoices::kWholeRecord)));
  for (const std::string& key : binding->candidates)
    source_->addItem(shown(key, 80) + " (fits)", QByteArray::fromStdString(key));
  for (const std::string& key : document_.keys()) {
    if (std::ranges::count(binding->candidates, key) == 0)
      source_->addItem(shown(key, 80), QByteArray::fromStdString(key));
  }
  if (const auto feature = choices.features.find(chosenName_); feature != choices.features.end())
    source_->setCurrentIndex(source_->findData(QByteArray::fromStdString(feature->second)));
  const auto constant = choices.constants.find(chosenName_);
  if (constant != choices.constants.end()) source_->setCurrentIndex(kConstantSource);
  constant_->setText(constant != choices.constants.end() ? qt(constant->second) : "");
  const auto& range = choices.pixelRange;
  range_->setEditText(range ? qt(fmt::format("{} to {}", range->low, range->high)) : range_->itemText(0));
}

void InputsPage::showPreview() {
  const Binding* binding = chosen();
  if (binding == nullptr) return preview_->present("This signature has no inputs.", {});
  QString heading = qt(quoteName(binding->input.name));
  if (binding->source != Binding::Source::Feature) {
    heading += " is fed " + sourceText(*binding) + ".";
  } else {
    heading +=
        record_ ? qt(" is fed this for record " + grouped(*record_) + ":") : ": choose a record to see its value.";
  }
  preview_->present(heading, views_[table_->currentIndex().row()]);
}

void InputsPage::chooseSource() {
  const int entry = source_->currentIndex();
  if (entry == kConstantSource && constant_->text().trimmed().isEmpty()) return constant_->setFocus();
  RunChoices choices = model_.choices();
  choices.features.erase(chosenName_);
  choices.constants.erase(chosenName_);
  if (entry == kConstantSource) choices.constants[chosenName_] = constant_->text().toStdString();
  if (entry >= kRecordSource) choices.features[chosenName_] = source_->currentData().toByteArray().toStdString();
  if (choices != model_.choices()) model_.setChoices(std::move(choices));
}

void InputsPage::chooseBatch() {
  RunChoices choices = model_.choices();
  const QString typed = batch_->currentText().trimmed();
  choices.batch = typed.toULongLong();
  if ((choices.batch == 0 && !typed.isEmpty() && typed != batch_->itemText(0)) || choices.batch > RunChoices::kMaxBatch)
    return model_.report({qt("A batch size is a number of records from 1 to " + grouped(RunChoices::kMaxBatch) + ".")});
  if (choices != model_.choices()) model_.setChoices(std::move(choices));
}

void InputsPage::choosePixelRange() {
  RunChoices choices = model_.choices();
  choices.pixelRange.reset();
  if (const QString typed = range_->currentText().replace("to", ",").remove(' ');
      !typed.isEmpty() && range_->currentText() != range_->itemText(0)) {
    const auto range = PixelRange::parse(typed.toStdString());
    if (!range) return model_.report({"A pixel range is two numbers, such as 0 to 1."});
    choices.pixelRange = *range;
  }
  if (choices != model_.choices()) model_.setChoices(std::move(choices));
}

}  // namespace rs
