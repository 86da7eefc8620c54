// Every tag with its note and its record, also those whose record has gone. UI thread only.
#pragma once

#include <QDialog>

#include "core/project/tags.h"
#include "ui/document/user_task.h"

class QLabel;

namespace rs {

class FigureTable;

class TagList : public QDialog {
 public:
  TagList(Browsing& browsing, Filtering& filtering, const TaskSource& tasks, QWidget* parent);

 private:
  void refresh();
  void showTags(std::vector<TagListing> tags);

  QLabel* summary_;
  FigureTable* table_;
  std::vector<TagListing> tags_;
  UserTask task_;
};

}  // namespace rs
