// How the model does on each slice of the listed records, the worst first. UI thread only.
#pragma once

#include <QStackedWidget>

#include "ui/document/user_task.h"
#include "ui/model/listed_results.h"

class QLabel;

namespace rs {

class FigureTable;
class GroupKeyEdit;
struct Slices;

class SlicesView : public QWidget {
 public:
  SlicesView(Filtering& filtering, const ModelSession& model, const Labelling& labels, const ListedResults& listed,
             const TaskSource& tasks);

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  void refresh();
  void showSlices(const std::vector<Slices>& all, bool ofEveryKey, const QString& remark);

  const Document& document_;
  const ModelSession& model_;
  const Labelling& labels_;
  const ListedResults& listed_;
  GroupKeyEdit* by_;
  QLabel* note_;
  FigureTable* table_;
  /// One for each row.
  std::vector<std::string> filters_;
  bool stale_ = true;
  UserTask task_;
};

}  // namespace rs
