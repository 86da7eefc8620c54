// The right-hand side of the window: the current record as a tree, a picture, a plot, text and bytes. UI thread only.
#pragma once

#include <QTimer>
#include <QWidget>
#include <memory>

#include "ui/document/current_record.h"
#include "ui/document/deferred_save.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"
#include "ui/widgets/labels.h"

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
 public:
  Inspector(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering, CurrentRecord& current,
            FindingBoard& findings, Labelling& labels, ChosenFunction& function);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void buildLayout(QWidget* returned);
  void showHeading();
  void showMark();
  void followTree();
  void inspectChosen();
  void showInspection(std::shared_ptr<const Inspection> found);
  void shareHeight();
  void decodeAs();

  Document& document_;
  Browsing& browsing_;
  CurrentRecord& current_;
  FindingBoard& findings_;
  Labelling& labels_;
  QAction* decodeAs_;
  /// All the actions, which are off while the inspector is not visible.
  QActionGroup* whileShown_;
  QLabel* heading_ = named(new ElidedLabel(Qt::ElideMiddle), "heading");
  QLabel* mark_ = named(new QLabel, "recordMark");
  ProblemLine* damage_;
  QLabel* placeholder_ = named(placeholderLabel(), "noRecord");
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
  DeferredSave heightSave_;
  QTimer waitingDelay_;
  Job inspecting_;
};

}  // namespace rs
