// Every way to name a dataset: dialogs, the recent list, the sample and dropped files. UI thread only.
#pragma once

#include <QAction>
#include <QMenu>

#include "ui/document/fwd.h"
#include "ui/document/settings.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

class Opening : public QObject {
 public:
  /// Dialogs open over `window`.
  Opening(Document& document, Browsing& browsing, ModelSession& model, QWidget* window);

  /// With its model, which is closed again when other data is opened.
  void openSample();
  struct Sample {
    const char* folder;
    const char* title;
    const char* about;
  };
  static constexpr std::array<Sample, 4> kMoreSamples{
      {{"shapes", "Object detection", "Boxes, with faults to find and mend"},
       {"reviews", "Text", "Token ids, a vocabulary and masks"},
       {"reaching", "Robot episodes", "Two cameras and the actions"},
       {"rides", "A table", "With two models to compare"}}};
  void openSample(const Sample& chosen);
  /// One of the recent datasets; the sample comes with its model.
  void reopen(const DatasetNames& names);
  /// Models among them are chosen, and the rest are opened as one dataset.
  void openPaths(const QStringList& paths);
  /// For a command line that names both a model and a record, which asks for that one run.
  void runOnceReady(std::uint64_t record);

  /// Gets a lone path that ends in .json.
  std::function<void(const Path&)> openProject;

  QAction* const files;
  QAction* const folder;
  QAction* const pattern;
  QAction* const sample;
  QMenu* const recent;

 private:
  void askForData(PathQuestion::Wanted wanted, const QString& title);
  void askForPattern();
  void listRecent();
  void leaveSample();

  Document& document_;
  Browsing& browsing_;
  ModelSession& model_;
  QWidget* window_;
  bool showsSample_ = false;
  DatasetNames sampleData_;
};

/// The folder that the first of them is in, with the home folder as a tilde.
QString datasetPlace(const DatasetNames& names);

}  // namespace rs
