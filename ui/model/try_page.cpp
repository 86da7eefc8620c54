#include "ui/model/try_page.h"

#include <QShortcut>

#include "core/model/feed/edited_record.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/path_dialog.h"

namespace rs {
namespace {

constexpr std::size_t kMaxEditedSize = 32 << 10;

std::set<std::string> keysFedBy(const RunPlan& plan) {
  std::set<std::string> keys;
  for (const FeatureSpec& feature : plan.signature.parsing.spec.features) keys.insert(feature.key);
  for (const Binding& binding : plan.bindings) {
    if (binding.source == Binding::Source::Feature) keys.insert(binding.from);
  }
  return keys;
}

/// The type for a feature that the record lacks.
FeatureType parsedType(const RunPlan& plan, const std::string& key) {
  const auto& features = plan.signature.parsing.spec.features;
  const auto found = std::ranges::find(features, key, &FeatureSpec::key);
  return found == features.end() ? FeatureType::None : found->type;
}

Result<std::string> textToEdit(const LoadedRecord& record, const std::string& key) {
  const Feature* feature = record.example.find(key);
  if (feature == nullptr) return std::string();
  if (feature->span.size() > kMaxEditedSize)
    return fail("a feature of more than {} cannot be edited here", roughSize(kMaxEditedSize));
  return editableText(*feature).map_error(
      [](const Error& error) { return Error{error.message + "; use a file in its place"}; });
}

}  // namespace

TryPage::TryPage(CurrentRecord& current, ModelSession& model, Labelling& labels, const TaskSource& tasks)
    : current_(current),
      model_(model),
      undo_(makeButton("undoEdits", "Undo the edits", "",
                       [this] {
                         edits_.clear();
                         showSubject();
                       })),
      run_(makeButton("runTry", "Try it", "play", [this] { model_.whenAnswered([this] { run(); }); })),
      view_(new AnswerView(model, labels, "triedOutputs", true)),
      task_(tasks, this) {
  text_->setTabChangesFocus(true);
  text_->setMaximumHeight(100);
  run_->setToolTip("Run the model on this (Ctrl+Enter)");
  pages_->addWidget(
      placeholderLabel("Type a text, or change a value in a copy of the current record, and see what the "
                       "model makes of it. Your files never change."));
  pages_->addWidget(view_);
  file_ = makeButton("tryFile", "Use a file…", "file", [this] {
    askForPaths(this, {.title = "A file whose bytes take the feature's place", .setting = "folders/values"},
                [this](const QStringList& paths) {
                  if (const auto edited = key()) edits_[*edited] = std::string(kFromFile) + localPath(paths[0]);
                  showSubject();
                });
  });
  setLayout(vbox({toolRow({{subject_, 1}, file_, undo_, run_}), text_, toolRow({{status_, 1}}), {pages_, 1}}));
  setFocusProxy(text_);

  auto* shortcut = new QShortcut(this);
  shortcut->setKeys({QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")});
  shortcut->setContext(Qt::WidgetWithChildrenShortcut);
  connect(shortcut, &QShortcut::activated, run_, &QPushButton::click);
  connect(subject_, &QComboBox::activated, this, &TryPage::showSubject);
  connect(text_, &QPlainTextEdit::textChanged, this, [this] {
    if (const auto edited = key()) {
      edits_[*edited] = text_->toPlainText().toStdString();
    } else {
      typed_ = text_->toPlainText();
    }
    undo_->setEnabled(!edits_.empty());
  });
  connect(&current, &CurrentRecord::changed, this, &TryPage::followRecord);
  connect(&model, &ModelSession::modelChanged, subject_, &QComboBox::clear);
  connect(&model, &ModelSession::planChanged, this, [this] {
    forgetAnswers();
    offerSubjects();
  });
  // Runs are serialised, so this one would wait for a long one to end.
  connect(&model, &ModelSession::runChanged, this, [this] { run_->setEnabled(!model_.running()); });
}

void TryPage::showEvent(QShowEvent* /*event*/) {
  followRecord();
  offerSubjects();
}

void TryPage::followRecord() {
  if (!isVisible() || record_ == current_.record()) return;
  record_ = current_.record();
  edits_.clear();
  if (key()) forgetAnswers();
  offerSubjects();
}

void TryPage::forgetAnswers() {
  task_.drop();
  status_->say({});
  pages_->setCurrentIndex(0);
}

void TryPage::offerSubjects() {
  const auto& plan = model_.plan();
  if (!isVisible() || !plan) return;
  const bool isFirst = subject_->count() == 0;
  const std::optional<std::string> before = key();
  subject_->clear();
  subject_->addItem("Typed text");
  for (const std::string& fed : record_ ? keysFedBy(*plan) : std::set<std::string>()) {
    subject_->addItem(qt("Record " + record_->label + " with another ") + shown(fed, 80),
                      QByteArray::fromStdString(fed));
    const bool suits = isFirst && subject_->currentIndex() == 0 && model_.model()->kind == Model::Kind::SavedModel;
    if (suits || fed == before) subject_->setCurrentIndex(subject_->count() - 1);
  }
  showSubject();
}

void TryPage::showSubject() {
  const QSignalBlocker blocker(text_);
  const auto edited = key();
  Result<std::string> text = typed_.toStdString();
  if (edited) text = edits_.contains(*edited) ? edits_[*edited] : textToEdit(*record_, *edited);
  if (text && text->starts_with(kFromFile))
    text = fail("the bytes of {} take its place", text->substr(kFromFile.size()));
  const Feature* stored = edited ? record_->example.find(*edited) : nullptr;
  file_->setVisible(stored != nullptr && stored->type == FeatureType::Binary);
  text_->setPlainText(qt(text.value_or("")));
  text_->setReadOnly(!text);
  const QString hint = edited ? "Type its values, with commas between numbers." : "Type the text to run the model on.";
  text_->setPlaceholderText(text ? hint : sentence(text.error().message));
  undo_->setVisible(edited.has_value());
  undo_->setEnabled(!edits_.empty());
}

void TryPage::run() {
  forgetAnswers();
  task_.start("Running the model", UserTask::Needs::Nothing,
              [this, record = key() ? record_ : nullptr, edits = edits_, text = typed_.toStdString(),
               choices = model_.choices()](const TaskInputs& inputs) {
                return record ? runEdited(inputs, *record, edits) : runText(inputs, choices, text);
              });
}

Result<Answer> TryPage::answerTo(const TaskInputs& inputs, const RunPlan& plan, Bytes payload, const QString& title) {
  if (const Status ready = plan.ready(); !ready) {
    const bool suggested = std::ranges::any_of(
        plan.bindings, [](const Binding& binding) { return binding.suggestedConstant().has_value(); });
    return fail("{}. {} its value under Inputs", ready.error().message,
                suggested ? "Press Feed above, or choose" : "Choose");
  }
  auto prediction = model_.predictor().runOne(*inputs.model, plan, payload, inputs.context.stop);
  if (prediction) return Answer{title, std::make_shared<const Prediction>(std::move(*prediction))};
  const ModelFailure failure = ModelFailure::ofRun(prediction.error());
  if (failure.remedy == Remedy::None) return fail(prediction);
  QMetaObject::invokeMethod(this, [this, failure] { model_.report(failure); }, Qt::QueuedConnection);
  return fail("the model could not be run");
}

Result<Delivery> TryPage::runText(const TaskInputs& inputs, const RunChoices& choices, const std::string& text) {
  const auto planned = planTextRun(*inputs.model, choices, text);
  if (!planned) return fail(planned);
  const Example example(planned->payload);
  const bool cut = std::ranges::any_of(planned->plan.bindings, [&](const Binding& binding) {
    return binding.source == Binding::Source::Feature &&
           feedOf(binding, example, planned->plan.readings).value_or(Fed()).cut;
  });
  return answerTo(inputs, planned->plan, planned->payload, "Typed text").map([&](const Answer& answer) {
    return showing({answer}, cut ? "The text is longer than the input, so its end was left out." : "");
  });
}

Result<Delivery> TryPage::runEdited(const TaskInputs& inputs, const LoadedRecord& record, const Edits& edits) {
  if (!inputs.plan) return fail("the choices under Inputs must be mended first");
  std::string copy(record.payload);
  std::vector<Port> changed;
  for (const auto& [key, typed] : edits) {
    auto next = withTypedValues(copy, key, typed, parsedType(*inputs.plan, key));
    if (!next) return fail(next);
    copy = std::move(*next);
    changed.push_back({key});
  }
  const auto stored = answerTo(inputs, *inputs.plan, record.payload, "As stored");
  if (!stored) return fail(stored);
  if (edits.empty()) return showing({*stored}, "Nothing is edited yet.");
  return answerTo(inputs, *inputs.plan, copy, "Edited").map([&](const Answer& answer) {
    return showing({*stored, answer}, qt("The copy has your " + portNames(changed) + "."));
  });
}

Delivery TryPage::showing(std::vector<Answer> answers, const QString& remark) {
  return [this, answers = std::move(answers), remark] {
    if (const auto& error = answers.back().prediction->error) {
      status_->say("Rejected: " + shown(*error), severityIcon(Severity::Error));
    } else {
      status_->say(remark);
    }
    view_->present(answers);
    pages_->setCurrentWidget(view_);
  };
}

}  // namespace rs
