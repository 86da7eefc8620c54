// A searchable list in which columns are shown, hidden and moved. Changes take effect at once. UI thread only.
#pragma once

#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>

#include "ui/document/column_layout.h"
#include "ui/widgets/labels.h"

namespace rs {

class ColumnList;

class ColumnChooser : public QDialog {
  Q_OBJECT

 public:
  ColumnChooser(ColumnLayout& layout, QWidget* parent);

 private:
  void refresh();
  void moveCurrent(int step);

  ColumnLayout& layout_;
  ColumnList* model_;
  QLineEdit* search_ = named(new QLineEdit, "columnSearch", "Search the columns");
  QListView* list_ = named(new QListView, "columnList", "Columns");
  QLabel* count_ = new QLabel;
};

}  // namespace rs
