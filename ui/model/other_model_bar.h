// The model that was chosen before: its score beside this one's, and where the two disagree. UI thread only.
#pragma once

#include <QWidget>

#include "ui/model/listed_results.h"

class QLabel;
class QPushButton;

namespace rs {

class OtherModelBar : public QWidget {
 public:
  OtherModelBar(Browsing& browsing, ModelSession& model, const ListedResults& listed);

 private:
  void refresh();

  ModelSession& model_;
  const ListedResults& listed_;
  QLabel* text_;
  QPushButton* run_;
  QPushButton* disagreements_;
};

}  // namespace rs
