// The menu entries for the label map, for checking again, and for going from one marked record to the next.
// UI thread only.
#pragma once

#include <QMenu>

#include "ui/document/fwd.h"

namespace rs {

class AnalysisActions : public QObject {
 public:
  AnalysisActions(Document& document, CurrentRecord& current, AnalysisSession& analysis, FindingBoard& findings,
                  Labelling& labels, QWidget* window);

  void addToFileMenu(QMenu& menu) { menu.addActions({openLabels_, useOffered_, closeLabels_, again_}); }
  void addToGoMenu(QMenu& menu) { menu.addActions({next_, previous_}); }

 private:
  void askForLabels();
  void refresh();

  Document& document_;
  AnalysisSession& analysis_;
  FindingBoard& findings_;
  Labelling& labels_;
  QWidget* window_;
  QAction* openLabels_;
  QAction* useOffered_;
  QAction* closeLabels_;
  QAction* again_;
  QAction* next_;
  QAction* previous_;
};

}  // namespace rs
