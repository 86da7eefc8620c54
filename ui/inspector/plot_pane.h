// The Plot tab: curves on one chart, and playback for a waveform. UI thread only.
#pragma once

#include <QCheckBox>
#include <QSpinBox>

#include "ui/inspector/inspection.h"
#include "ui/inspector/pane.h"
#include "ui/inspector/sound_player.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/labels.h"

namespace rs {

class PlotPane : public QWidget {
 public:
  PlotPane();

  /// `chosen` is whether the user asked for this feature. If not, float lists like it are drawn with it.
  void setInspection(InspectionPtr inspection, bool chosen);

 protected:
  void hideEvent(QHideEvent* /*event*/) override { player_.stop(); }

 private:
  void showCurves();
  void playOrStop();
  void showStopped(const QString& problem);

  InspectionPtr inspection_;
  /// Set once the user has checked or cleared `alike_`.
  std::optional<bool> wantsAlike_;
  Chart* chart_ = named(new Chart, "plot", "Plot");
  QCheckBox* alike_ = named(new QCheckBox, "alike");
  QSpinBox* rate_ = named(new QSpinBox, "sampleRate", "Sample rate");
  QLabel* notes_ = remarkLabel("plotNotes");
  QLabel* summary_ = readoutLabel("plotSummary");
  QAction* alikeTool_;
  QAction* rateTool_;
  QAction* play_;
  SoundPlayer player_;
};

}  // namespace rs
