// The Gallery tab: the grid, and the choice of its size, picture and caption. UI thread only.
#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>
#include <QStackedWidget>

#include "ui/gallery/gallery_grid.h"

namespace rs {

class GalleryPanel : public QWidget {
  Q_OBJECT

 public:
  explicit GalleryPanel(Workspace& workspace);

 private:
  void offerKeys();
  void apply();

  Workspace& workspace_;
  GalleryGrid* grid_;
  QComboBox* picture_ = new QComboBox;
  QComboBox* caption_ = new QComboBox;
  QSlider* size_ = new QSlider(Qt::Horizontal);
  QStackedWidget* pages_ = new QStackedWidget;
  /// Unset until the user chooses; they may choose no caption.
  std::optional<std::optional<std::string>> chosenCaption_;
  std::optional<std::string> chosenPicture_;
};

}  // namespace rs
