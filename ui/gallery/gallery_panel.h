// The Gallery tab: the grid, and the choice of its size, picture and caption. UI thread only.
#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>
#include <QStackedWidget>

#include "ui/document/fwd.h"
#include "ui/gallery/gallery_grid.h"
#include "ui/widgets/key_box.h"

namespace rs {

class GalleryPanel : public QWidget {
 public:
  GalleryPanel(Document& document, Browsing& browsing, const Annotations& annotations);

 private:
  void offerKeys();
  void apply();

  Document& document_;
  const Annotations& annotations_;
  GalleryGrid* grid_;
  QComboBox* picture_ = compactBox(6);
  QComboBox* caption_ = compactBox(6);
  QSlider* size_ = new QSlider(Qt::Horizontal);
  QStackedWidget* pages_ = new QStackedWidget;
  /// Unset until the user chooses; they may choose no caption.
  std::optional<std::optional<std::string>> chosenCaption_;
  std::optional<std::string> chosenPicture_;
};

}  // namespace rs
