// The Picture tab: a picture or heat map with its tools, legend and true values. UI thread only.
#pragma once

#include <QComboBox>
#include <QMenu>

#include "ui/inspector/inspection.h"
#include "ui/inspector/pane.h"
#include "ui/inspector/picture_view.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/stepper.h"

namespace rs {

class Saver;

class PicturePane : public QWidget {
 public:
  explicit PicturePane(Saver& saver);

  /// Channel, range and frame are kept while the key is the same.
  void setInspection(InspectionPtr inspection);

 private:
  void buildTools(QToolBar& tools);
  void buildDisplayMenu(QMenu& menu);
  void offerChannels(const Geometry& geometry, bool keep);
  void redraw();
  void showDrawing(const Result<Drawing>& drawing);
  void showOverlays();
  void showPixel();
  void save();

  Saver& saver_;
  InspectionPtr inspection_;
  /// What the view has, which lags behind while the next is drawn.
  InspectionPtr drawn_;
  DrawingOptions drawnWith_;
  std::vector<QImage> maskImages_;
  DrawingOptions options_;

  PictureView* view_ = new PictureView;
  QComboBox* channel_ = named(compactBox(11), "channel", "Channel");
  Stepper* frames_ = new Stepper("frames");
  QLabel* legend_ = remarkLabel("legend");
  QLabel* notes_ = remarkLabel("pictureNotes");
  QLabel* pixel_ = readoutLabel("pixel");
  QLabel* ramp_ = new QLabel;
  QLabel* range_ = named(new QLabel, "range");
  QAction* channelTool_ = nullptr;
  QAction* overlaysTool_ = nullptr;
  QAction* usualRange_ = nullptr;
  QAction* heat_ = nullptr;
  QAction* boxes_ = nullptr;
  QAction* masks_ = nullptr;
  QAction* keypoints_ = nullptr;
  QAction* actualSize_ = nullptr;
  Job drawing_;
};

}  // namespace rs
