// Which outputs are fetched, the Python that does the same, and a checkpoint's export. UI thread only.
#pragma once

#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

#include "ui/widgets/remark.h"
#include "ui/widgets/saver.h"

namespace rs {

class OutputsPage : public QWidget {
  Q_OBJECT

 public:
  explicit OutputsPage(Workspace& workspace);

 private:
  void showPlan();
  void toggle(const QListWidgetItem* item);
  void addTyped();
  /// The names of the ticked outputs.
  [[nodiscard]] std::vector<std::string> ticks() const;
  void fetch(std::vector<std::string> fetches);
  void exportTo(const Path& folder);

  Workspace& workspace_;
  UserTask task_;
  UserTask exporting_;
  QListWidget* list_ = new QListWidget;
  QLineEdit* typed_ = new QLineEdit;
  QPlainTextEdit* code_ = new QPlainTextEdit;
  Remark* remark_;
  QPushButton* export_;
  Saver* saver_;
};

}  // namespace rs
