// Choosing a model and a signature, and running it: the actions for the menu, the tool bar and the Model tab.
// UI thread only.
#pragma once

#include <QAction>
#include <QComboBox>
#include <QMenu>
#include <QToolBar>

#include "ui/document/fwd.h"
#include "ui/model/prediction_export.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

class ModelControls : public QObject {
  Q_OBJECT

 public:
  /// Dialogs open over `window`.
  ModelControls(Document& document, Browsing& browsing, Sorting& sorting, ModelSession& model, const TaskSource& tasks,
                QWidget* window);

  void addTo(QMenu& menu);
  void addTo(QToolBar& bar);
  /// Null if there is none.
  [[nodiscard]] QAction* actionFor(Remedy remedy) const;

  QAction* const choose;
  QAction* const runListed;
  QAction* const saveResults;

 signals:
  /// The user has named a model in a dialog.
  void chosen();
  void installed();
  void told(rs::Severity severity, const QString& text);

 private:
  void askForModel(const QString& title, PathQuestion::Wanted wanted);
  void askForOps();
  void install();
  void showModel();
  void enableActions();

  Document& document_;
  Browsing& browsing_;
  ModelSession& model_;
  QWidget* window_;
  std::unique_ptr<PredictionExport> export_;
  QAction* chooseFile_;
  QAction* close_;
  QAction* run_;
  QAction* runAll_;
  QAction* runIntoFile_;
  QAction* cancel_;
  QAction* forget_;
  QAction* loadOps_;
  QAction* install_;
  QComboBox* signature_ = named(new QComboBox, "signature", "Signature");
  QAction* signatureSlot_ = nullptr;
};

}  // namespace rs
