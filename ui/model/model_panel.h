// The Model tab: what the signature takes and gives, and its outputs for the current record. UI thread only.
#pragma once

#include <QLabel>
#include <QStackedWidget>
#include <QTreeWidget>

#include "ui/document/workspace.h"

namespace rs {

class ModelPanel : public QStackedWidget {
  Q_OBJECT

 public:
  explicit ModelPanel(Workspace& workspace);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();
  void addOutputs(const Signature& signature);

  Workspace& workspace_;
  QLabel* heading_;
  QLabel* verdict_;
  QTreeWidget* ports_ = new QTreeWidget;
};

}  // namespace rs
