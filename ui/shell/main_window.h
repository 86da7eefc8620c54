// The window: owns the workspace and arranges the panels, menus and messages around it. UI thread only.
#pragma once

#include <QLineEdit>
#include <QMainWindow>
#include <QPointer>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>

#include "ui/shell/opening.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/labels.h"

namespace rs {

class Exporting;
class Describing;
class NearCopySearch;
class Fetching;
class FilterBar;
class ModelControls;
class Notices;
class RecordCopier;
class AnalysisActions;
class Resuming;
class ReviewActions;
class ToolsPanel;

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] Opening& opening() { return *opening_; }
  /// Brings a tab forward by its name on the command line. Fails, listing the names, if there is none such.
  Status showView(const QString& name);
  /// Opens a parse spec in its tool, and tries it once the dataset is indexed.
  void trySpec(const Path& path);
  void openProject(const Path& file);
  /// The window then neither returns to where the user was, nor remembers where it is.
  void startAfresh();

 signals:
  /// Something that the user asked for could not be done. The window has told them.
  void failed(const QString& why);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  bool focusNextPrevChild(bool next) override;

 private:
  void buildPages();
  void addView(const char* name, const QString& title, QWidget* panel);
  void offerViews();
  void foldConstantColumns();
  void arrangePanes();
  void buildMenus();
  void buildViewMenu(QMenu& menu);
  void buildToolBar();
  bool goToFileAndNumber(const QString& typed);
  void goToTyped();
  void askForAddress(const QString& address);
  void showTitle();
  void showDocument();
  void showListing();
  void goBack();
  void followModel();
  void askBeforeQuitting();

  Workspace workspace_;
  // These use the workspace, so they are declared after it and destroyed before it.
  std::unique_ptr<Opening> opening_;
  std::unique_ptr<ModelControls> modelControls_;
  std::unique_ptr<AnalysisActions> analysisActions_;
  std::unique_ptr<Exporting> exporting_;
  std::unique_ptr<RecordCopier> copier_;
  std::unique_ptr<Notices> notices_;
  std::unique_ptr<ReviewActions> review_;
  std::unique_ptr<Resuming> resuming_;
  std::unique_ptr<Describing> describing_;
  std::unique_ptr<NearCopySearch> nearCopies_;
  Fetching* fetching_;
  QAction* openAddress_;
  ToolsPanel* tools_ = nullptr;
  QStackedWidget* pages_ = new QStackedWidget;
  QSplitter* splitter_ = named(new QSplitter, "panes");
  QTabWidget* tabs_ = named(new QTabWidget, "views");
  /// The table or the gallery, whichever was in front last.
  QWidget* listing_ = nullptr;
  /// The other tab from which the list was last narrowed, if any; Back returns to it.
  QWidget* narrowedFrom_ = nullptr;
  QWidget* inspector_ = nullptr;
  QWidget* inspectorPane_ = nullptr;
  QWidget* predictionStrip_ = nullptr;
  QPointer<QWidget> presentation_;
  FilterBar* filterBar_ = nullptr;
  QLineEdit* goTo_ = new QLineEdit;
  QAction* back_ = nullptr;
  QList<QAction*> needDataset_;
  bool quitsAnyway_ = false;
};

}  // namespace rs
