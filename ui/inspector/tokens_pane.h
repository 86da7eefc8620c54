// The Tokens tab: a record's text, and each token beside its id and the lists that run with it. UI thread only.
#pragma once

#include <QPlainTextEdit>

#include "ui/inspector/inspection.h"
#include "ui/widgets/figure_table.h"
#include "ui/widgets/labels.h"

namespace rs {

class TokensPane : public QWidget {
 public:
  TokensPane();
  void setInspection(InspectionPtr inspection);

 protected:
  void showEvent(QShowEvent* /*event*/) override { fill(); }

 private:
  void fill();

  InspectionPtr inspection_;
  QPlainTextEdit* text_ = named(new QPlainTextEdit, "tokenText", "The text");
  QLabel* summary_ = named(plainLabel(), "tokenSummary");
  FigureTable* table_ = named(new FigureTable, "tokens", "Tokens");
};

}  // namespace rs
