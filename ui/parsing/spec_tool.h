// Tries a pasted or opened parse spec on every record, and puts its findings on the board. UI thread only.
#pragma once

#include <QPushButton>
#include <QTabWidget>

#include "ui/controls/spec_table.h"
#include "ui/controls/task_status.h"
#include "ui/document/fwd.h"
#include "ui/parsing/code_box.h"
#include "ui/widgets/findings_view.h"

namespace rs {

class SpecTool : public QWidget {
  Q_OBJECT

 public:
  SpecTool(Document& document, Browsing& browsing, CurrentRecord& current, AnalysisSession& analysis,
           FindingBoard& findings, const TaskSource& tasks);

  /// Shows the file's text, and tries it.
  void open(const Path& path);

 signals:
  /// A spec is next to the dataset that was just opened.
  void foundBeside(const rs::Path& path);
  /// The file that `open` named is no spec. The tool has told the user.
  void refused(const QString& why);
  /// The user wants TensorFlow's own verdict on code that was not understood in full. The path is empty for pasted
  /// code.
  void runAsked(const rs::Path& file);

 private:
  void askForFile();
  void findLabelMap();
  void tryContent();
  void showRun(const SpecTable::Content& content, const FindingList& findings);
  void showVerdict();
  void showFailure(const QString& why);
  void forget();

  Document& document_;
  AnalysisSession& analysis_;
  FindingBoard& findings_;
  UserTask task_;
  CodeBox* text_;
  TaskStatus* verdict_ = new TaskStatus("specVerdict", task_);
  SpecTable* table_;
  FindingsView* findingsView_ = new FindingsView;
  QTabWidget* results_ = new QTabWidget;
  QStackedWidget* pages_ = new QStackedWidget;
  QPushButton* useBeside_;
  QPushButton* runInstead_;
  SpecTable::Content tried_;
  Path beside_;
  /// Empty for pasted text.
  Path file_;
  Job looking_;
  Job reading_;
};

}  // namespace rs
