// Which outputs are fetched, the Python that does the same, and a checkpoint's export. UI thread only.
#pragma once

#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

#include "core/base/files.h"
#include "ui/controls/task_status.h"
#include "ui/document/fwd.h"
#include "ui/widgets/labels.h"

namespace rs {

class OutputsPage : public QWidget {
 public:
  OutputsPage(Document& document, ModelSession& model, const TaskSource& tasks);

 private:
  void showPlan();
  void toggle(const QListWidgetItem* item);
  void addTyped();
  /// The names of the checked outputs.
  [[nodiscard]] std::vector<std::string> ticks() const;
  void fetch(std::vector<std::string> fetches);
  void exportTo(const Path& folder);

  ModelSession& model_;
  UserTask task_;
  UserTask exporting_;
  QListWidget* list_ = named(new QListWidget, "outputs", "Outputs to fetch");
  QLineEdit* typed_ = named(new QLineEdit, "fetchTensor", "Another tensor");
  QPlainTextEdit* code_ = named(new QPlainTextEdit, "sessionRunCode", "The same in Python");
  TaskStatus* status_ = new TaskStatus("outputsRemark", task_);
  QPushButton* export_ = nullptr;
};

}  // namespace rs
