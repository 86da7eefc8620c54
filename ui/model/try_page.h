// Runs the model on typed text, or on a copy of the current record with other values beside the record as it is.
// The dataset never changes. UI thread only.
#pragma once

#include <QComboBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStackedWidget>

#include "core/model/feed/run_plan.h"
#include "ui/controls/task_status.h"
#include "ui/document/current_record.h"
#include "ui/document/fwd.h"
#include "ui/model/answer_view.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"

namespace rs {

class TryPage : public QWidget {
 public:
  TryPage(CurrentRecord& current, ModelSession& model, Labelling& labels, const TaskSource& tasks);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  /// What is typed, by key.
  using Edits = std::map<std::string, std::string>;

  void followRecord();
  void offerSubjects();
  void showSubject();
  void forgetAnswers();
  /// Nothing for typed text.
  [[nodiscard]] std::optional<std::string> key() const { return keyChosenIn(*subject_); }
  void run();
  Result<Delivery> runText(const TaskInputs& inputs, const RunChoices& choices, const std::string& text);
  Result<Delivery> runEdited(const TaskInputs& inputs, const LoadedRecord& record, const Edits& edits);
  Result<Answer> answerTo(const TaskInputs& inputs, const RunPlan& plan, Bytes payload, const QString& title);
  Delivery showing(std::vector<Answer> answers, const QString& remark);

  CurrentRecord& current_;
  ModelSession& model_;
  LoadedRecordPtr record_;
  Edits edits_;
  QString typed_;
  QComboBox* subject_ = named(compactBox(0), "trySubject", "What to try");
  QPlainTextEdit* text_ = named(new QPlainTextEdit, "tryText", "The text or values to try");
  QPushButton* undo_;
  QPushButton* file_ = nullptr;
  QPushButton* run_;
  QStackedWidget* pages_ = new QStackedWidget;
  AnswerView* view_;
  UserTask task_;
  TaskStatus* status_ = new TaskStatus("tryRemark", task_);
};

}  // namespace rs
