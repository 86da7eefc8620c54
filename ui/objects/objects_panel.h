// The Objects tab: every box of the dataset as crops, as a table and in charts. UI thread only.
#pragma once

#include <QComboBox>
#include <QTableView>

#include "ui/controls/task_status.h"
#include "ui/document/browsing.h"
#include "ui/document/current_record.h"
#include "ui/document/labelling.h"
#include "ui/objects/object_model.h"

namespace rs {

/// The key of the first edge of the dataset's boxes, if it has any.
std::optional<std::string> boxKeyOf(const Document& document);

class ObjectsPanel : public QWidget {
 public:
  ObjectsPanel(Document& document, Browsing& browsing, CurrentRecord& current, const Labelling& labels,
               const TaskSource& tasks);

 protected:
  void showEvent(QShowEvent* /*event*/) override { gather(); }

 private:
  QWidget* buildCharts();
  void invalidate();
  void gather();
  void arrange();
  void showList(std::shared_ptr<const ObjectList> list);
  void goToObject(const QModelIndex& index);
  void listBin(ObjectList::Column column, int bin);

  Document& document_;
  Browsing& browsing_;
  CurrentRecord& current_;
  const Labelling& labels_;
  bool stale_ = true;
  std::shared_ptr<const Objects> objects_;
  std::shared_ptr<const ObjectList> list_;
  ObjectModel rows_;
  ObjectModel crops_;
  UserTask task_;
  QComboBox* class_ = named(new QComboBox, "objectClass", "Class");
  TaskStatus* status_ = new TaskStatus("objectStatus", task_);
  QTableView* table_ = named(new QTableView, "objectTable", "Objects");
  Chart* counts_ = named(new Chart, "objectCounts", "Objects of each class");
  Chart* areas_ = named(new Chart, "objectAreas", "Objects by their area");
  Chart* aspects_ = named(new Chart, "objectAspects", "Objects by their aspect");
  Job arranging_;
};

}  // namespace rs
