// Asks for an expression, checks it against the data, and makes it a column. UI thread only.
#pragma once

#include <QDialog>

#include "ui/controls/expression_edit.h"
#include "ui/document/job.h"

class QLabel;

namespace rs {

class ColumnDialog : public QDialog {
 public:
  /// `edited` is the name of the column to change, or empty for a new one.
  ColumnDialog(const Document& document, ColumnLayout& columns, const std::string& edited, QWidget* parent);

  void accept() override;

 private:
  const Document& document_;
  ColumnLayout& columns_;
  std::string edited_;
  ExpressionEdit* expression_;
  QLineEdit* name_ = new QLineEdit;
  QLabel* problem_;
  Job checking_;
};

}  // namespace rs
