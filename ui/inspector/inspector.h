// The right-hand side of the window: the current record as a tree, a picture, a plot, text and bytes. UI thread only.
#pragma once

#include <QTimer>
#include <QWidget>
#include <memory>

#include "ui/document/late_store.h"
#include "ui/document/workspace.h"

class QActionGroup;
class QLabel;
class QSplitter;

namespace rs {

class FeatureTree;
class ProblemLine;
class ReadingLine;
class Stepper;
class ValueTabs;
struct Inspection;

/// Its `actions` have shortcuts that work in the whole window, and suit a menu.
class Inspector : public QWidget {
  Q_OBJECT

 public:
  explicit Inspector(Workspace& workspace);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void buildLayout();
  void showHeading();
  void showMark();
  void followTree();
  void inspectChosen();
  void showInspection(std::shared_ptr<const Inspection> found);
  void shareHeight();
  void decodeAs();

  Workspace& workspace_;
  QAction* decodeAs_;
  /// All the actions, which are off while the inspector is out of sight.
  QActionGroup* whileShown_;
  QLabel* heading_;
  QLabel* mark_;
  ProblemLine* damage_;
  QLabel* placeholder_;
  QSplitter* splitter_;
  FeatureTree* tree_ = nullptr;
  ReadingLine* reading_;
  Stepper* items_;
  ValueTabs* tabs_ = nullptr;
  /// What `inspecting_` was last asked for.
  LoadedRecordPtr record_;
  std::string path_;
  std::shared_ptr<const Inspection> inspection_;
  bool heightShared_ = false;
  LateStore heightStore_;
  QTimer patience_;
  Job inspecting_;
};

}  // namespace rs
