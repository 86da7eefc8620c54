// Choosing a model and a signature, and running it: the actions for the menu and the tool bar. UI thread only.
#pragma once

#include <QAction>
#include <QComboBox>
#include <QMenu>
#include <QToolBar>

#include "ui/document/workspace.h"

namespace rs {

class ModelControls : public QObject {
  Q_OBJECT

 public:
  /// Dialogs open over `window`, which also owns this object.
  ModelControls(Workspace& workspace, QWidget* window);

  void addTo(QMenu& menu);
  void addTo(QToolBar& bar);

 private:
  void askForModel();
  void showModel();
  void enableActions();

  Workspace& workspace_;
  QWidget* window_;
  QAction* choose_;
  QAction* run_;
  QAction* cancel_;
  QComboBox* signature_ = new QComboBox;
  QAction* signatureSlot_ = nullptr;
};

}  // namespace rs
