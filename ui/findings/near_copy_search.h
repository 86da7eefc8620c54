// The action that searches the dataset for pictures that are near copies. UI thread only.
#pragma once

#include <QAction>

#include "ui/document/finding_board.h"
#include "ui/document/user_task.h"

namespace rs {

class NearCopySearch : public QObject {
  Q_OBJECT

 public:
  NearCopySearch(const TaskSource& tasks, FindingBoard& findings, QObject* owner);

  QAction* const action;

 signals:
  void told(rs::Severity severity, const QString& text);
  void found();

 private:
  void search();

  FindingBoard& findings_;
  UserTask task_;
};

}  // namespace rs
