// The actions that write records, pictures or a report to a file of the user's choice. UI thread only.
#pragma once

#include <QAction>

#include "ui/controls/saver.h"
#include "ui/document/fwd.h"
#include "ui/document/user_task.h"
#include "ui/export/export_dialog.h"

namespace rs {

/// How an export that wrote its file ended.
struct ExportNotice {
  std::string text;
  Severity severity = Severity::Note;
};

/// One export runs at a time. It goes on if its dataset is closed.
class Exporting : public QObject {
  Q_OBJECT

 public:
  Exporting(Document& document, Browsing& browsing, const TaskSource& tasks, QWidget* window);

  QAction* const records;
  QAction* const salvage;
  QAction* const report;
  QAction* const scan;
  QAction* const scanWithFingerprints;

 signals:
  /// How an export ended.
  void told(rs::Severity severity, const QString& text);
  /// In place of `told`, for a file that the window can open.
  void wroteDataset(rs::Severity severity, const QString& text, const QString& path);

 private:
  void askWhat();
  void askWhere(const ExportChoice& order);
  void askForReport();
  void askForScan(bool withFingerprints);

  void run(const QString& title, UserTask::Needs needs,
           const std::function<Result<ExportNotice>(const TaskInputs&)>& write,
           const std::optional<Path>& dataset = {});
  void refresh();
  [[nodiscard]] QString datasetStem() const;

  Document& document_;
  Browsing& browsing_;
  const ColumnLayout& columns_;
  QWidget* window_;
  Saver* saver_;
  UserTask task_;
};

}  // namespace rs
