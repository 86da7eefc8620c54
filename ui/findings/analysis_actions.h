// The menu entries for the label map, for checking again, and for going from one marked record to the next.
// UI thread only.
#pragma once

#include <QMenu>

#include "ui/document/workspace.h"

namespace rs {

class AnalysisActions : public QObject {
  Q_OBJECT

 public:
  AnalysisActions(Workspace& workspace, QWidget* window);

  void addToFileMenu(QMenu& menu);
  void addToGoMenu(QMenu& menu);

 private:
  void askForLabels();
  void refresh();

  Workspace& workspace_;
  QWidget* window_;
  QAction* openLabels_;
  QAction* useOffered_;
  QAction* closeLabels_;
  QAction* again_;
  QAction* next_;
  QAction* previous_;
};

}  // namespace rs
