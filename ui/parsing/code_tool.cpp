#include "ui/parsing/code_tool.h"

#include <QClipboard>
#include <QGuiApplication>

#include "core/spec/read/spec_reader.h"
#include "core/spec/write/python_writer.h"
#include "core/tasks/write_spec.h"
#include "ui/controls/saver.h"
#include "ui/document/analysis_session.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {

CodeTool::CodeTool(Document& document, AnalysisSession& analysis, const TaskSource& tasks)
    : task_(tasks, this),
      text_(new CodeBox("parsingCode", "Parsing code", "The code that reads this dataset will be shown here.")) {
  text_->setReadOnly(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  text_->colourAsPython();
  form_->addItems({"Python", "schema.pbtxt"});
  auto* saver = new Saver(document, this);
  QPushButton* save = makeButton("saveCode", "Save…", "save", [this, saver] {
    const bool python = form_->currentIndex() == 0;
    saver->ask(python ? "read_records.py" : "schema.pbtxt", python ? "Python (*.py)" : "Schemas (*.pbtxt)",
               [text = text_->content()] { return text.toStdString(); });
  });
  QPushButton* copy = makeButton("copyShownCode", "Copy", "copy", [this] {
    QGuiApplication::clipboard()->setText(text_->content());
    status_->say("Copied.", icon("tick"));
  });
  needCode_ = {save, copy};
  setLayout(vbox({{text_, 1}, toolRow({{status_, 1}, form_, save, copy})}));
  setFocusProxy(text_);

  connect(form_, &QComboBox::currentIndexChanged, this, &CodeTool::showWritten);
  connect(&task_, &UserTask::failed, this, [this](const QString& why) {
    if (std::exchange(copyAsked_, false)) emit told(Severity::Error, "No code was copied. " + why);
  });
  connect(&task_, &UserTask::cancelled, this, [this] { copyAsked_ = false; });
  connect(&document, &Document::reset, this, [this] {
    copyAsked_ = false;
    task_.drop();
    written_.reset();
    showWritten();
  });
  // Queued, so that the analysis has started again and can be waited for.
  connect(&document, &Document::readingsChanged, this, &CodeTool::invalidate, Qt::QueuedConnection);
  connect(&analysis, &AnalysisSession::changed, this, [this, &analysis] {
    if (written_ && analysis.state() == AnalysisSession::State::Running && analysis.part().isWhole()) invalidate();
  });
  showWritten();
}

void CodeTool::showEvent(QShowEvent* /*event*/) {
  if (!written_ && !task_.busy()) write();
}

void CodeTool::invalidate() {
  written_.reset();
  showWritten();
  isVisible() || copyAsked_ ? write() : task_.drop();
}

void CodeTool::copyPython() {
  copyAsked_ = true;
  written_ ? deliverCopy() : write();
}

void CodeTool::deliverCopy() {
  if (!std::exchange(copyAsked_, false)) return;
  QGuiApplication::clipboard()->setText(written_->texts[0]);
  emit told(Severity::Note, "The Python that reads this dataset is on the clipboard. " + written_->remark);
}

Result<CodeTool::Written> CodeTool::writeFor(const TaskInputs& inputs) {
  const auto outcome = runWriteSpec({inputs.data(), inputs.analysis()}, inputs.context);
  if (!outcome) return fail(outcome);
  const InferredSpec& inferred = outcome->inferred;
  std::string remark = outcome->featuresLeftOut
                           ? fmt::format("It has only the first {} keys.", grouped(Profile::kMaxFeatures))
                           : fmt::format("It has {}, and follows your “Decode as” choices.",
                                         counted(inferred.spec.features.size(), "feature"));
  if (inferred.strangers + inferred.withheld.size() + inferred.unparsable.size() > 0)
    remark += " Some records differ from the rest; see its comments.";
  return Written{{qt(parserModule(*inputs.dataset, inferred)), qt(schemaOf(inferred.spec))}, qt(remark)};
}

void CodeTool::write() {
  task_.start("Writing the parser", UserTask::Needs::Analysis, [this](const TaskInputs& inputs) {
    return writeFor(inputs).map([this](const Written& written) -> Delivery {
      return [this, written] {
        written_ = written;
        showWritten();
        deliverCopy();
      };
    });
  });
}

void CodeTool::showWritten() {
  const bool python = form_->currentIndex() == 0;
  text_->setContent(written_ ? written_->texts[python ? 0 : 1] : QString());
  for (QWidget* button : needCode_) button->setEnabled(written_.has_value());
  if (written_) status_->say(python ? written_->remark : "A schema holds no defaults and no decoding.");
}

}  // namespace rs

#include "moc_code_tool.cpp"
