// Asks which of a schema's messages the records are, or one of their features holds. UI thread only.
#pragma once

#include <QComboBox>
#include <QDialog>

#include "ui/document/document.h"
#include "ui/widgets/figure_table.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"

namespace rs {

class MessageDialog : public QDialog {
 public:
  MessageDialog(Document& document, std::string proto, QWidget* parent);

 private:
  void rank();

  Document& document_;
  std::string proto_;
  QComboBox* subject_ = named(compactBox(24), "messageSubject", "What holds the message");
  FigureTable* messages_ = named(new FigureTable, "messages", "Messages");
  QLabel* remark_ = named(plainLabel(), "messageRemark");
  Job ranking_;
};

}  // namespace rs
