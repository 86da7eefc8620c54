// The Episode tab: plays a record's steps, with its cameras, instruction and curves on one cursor. UI thread only.
#pragma once

#include <QComboBox>
#include <QMenu>
#include <QTimer>
#include <set>

#include "ui/document/job.h"
#include "ui/inspector/inspection.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/stepper.h"

namespace rs {

class EpisodePane : public QWidget {
 public:
  EpisodePane();
  void setInspection(InspectionPtr inspection);

 protected:
  void showEvent(QShowEvent* /*event*/) override { prepare(); }
  void hideEvent(QHideEvent* /*event*/) override { play(false); }

 private:
  struct Episode;
  class Cameras;

  void prepare();
  void follow();
  void showCurves();
  void goTo(std::size_t step);
  void showStep();
  void decodeAhead();
  void play(bool playing);
  void tick();

  InspectionPtr inspection_;
  std::shared_ptr<const Episode> episode_;
  /// By step: only those just ahead of the cursor.
  std::map<std::size_t, std::vector<QImage>> frames_;
  Range decoding_;
  std::set<std::string> chosenCurves_;

  Cameras* cameras_;
  QLabel* instruction_ = named(dataLabel(), "instruction");
  Chart* chart_ = named(new Chart, "episodeChart", "Curves over the steps");
  Stepper* steps_ = new Stepper("episodeSteps");
  QComboBox* speed_ = named(new QComboBox, "episodeSpeed", "Steps a second");
  QMenu* curves_ = new QMenu(this);
  QAction* play_ = nullptr;
  QTimer clock_;
  Job preparing_;
  Job decoder_;
};

}  // namespace rs
