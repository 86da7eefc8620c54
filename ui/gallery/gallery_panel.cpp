#include "ui/gallery/gallery_panel.h"

#include <array>

#include "core/checks/label_guessing.h"
#include "ui/document/annotations.h"
#include "ui/document/labelling.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr int kSizeStep = 16;

}  // namespace

GalleryPanel::GalleryPanel(Document& document, Browsing& browsing, const Annotations& annotations)
    : document_(document), annotations_(annotations), grid_(new GalleryGrid(document, browsing, annotations)) {
  auto* boxes = named(new QCheckBox("Boxes"), "galleryBoxes");
  boxes->setChecked(Settings().value("gallery/boxes", true).toBool());
  grid_->showBoxes(boxes->isChecked());
  size_->setRange(3, 24);
  size_->setPageStep(2);
  size_->setValue(Settings().value("gallery/size", 96).toInt() / kSizeStep);
  size_->setMaximumWidth(140);
  QBoxLayout* controls = hbox({}, {8, 4, 8, 4}, 6);
  for (const auto& [name, widget] : std::array<std::pair<const char*, QWidget*>, 3>{
           {{"Picture", picture_}, {"Caption", caption_}, {"Size", size_}}}) {
    widget->setAccessibleName(name);
    controls->addWidget(new QLabel(name));
    controls->addWidget(widget, 1);
    controls->addSpacing(8);
  }
  controls->addWidget(boxes);

  pages_->addWidget(widgetOf(hbox({{grid_, 1}, grid_->scrollBar()})));
  pages_->addWidget(placeholderLabel(
      "The first records hold no pictures.\nIf a feature is one, select it in the record's tree and use “Decode as…”, "
      "or choose it under Picture above."));
  setLayout(vbox({controls, {pages_, 1}}));
  setFocusProxy(grid_);

  connect(boxes, &QCheckBox::toggled, this, [this](bool checked) {
    Settings().setValue("gallery/boxes", checked);
    grid_->showBoxes(checked);
  });
  connect(grid_, &GalleryGrid::zoomAsked, this, [this](int steps) { size_->setValue(size_->value() + steps); });
  connect(size_, &QSlider::valueChanged, this, [this](int steps) {
    Settings().setValue("gallery/size", steps * kSizeStep);
    apply();
  });
  connect(picture_, &QComboBox::activated, this, [this] {
    chosenPicture_ = keyChosenIn(*picture_);
    apply();
  });
  connect(caption_, &QComboBox::activated, this, [this] {
    chosenCaption_ = keyChosenIn(*caption_);
    apply();
  });
  connect(&document, &Document::reset, this, [this] {
    chosenCaption_.reset();
    chosenPicture_.reset();
  });
  connect(&document, &Document::keysChanged, this, &GalleryPanel::offerKeys);
  connect(&document, &Document::readingsChanged, this, &GalleryPanel::offerKeys);
  connect(&annotations.labels, &Labelling::changed, this, &GalleryPanel::apply);
  offerKeys();
}

void GalleryPanel::offerKeys() {
  const std::vector<std::string>& pictures = document_.pictureKeys();
  offerKeysIn(*picture_, "automatic", pictures.empty() ? document_.keys() : pictures, chosenPicture_);
  std::vector<std::string> captions = document_.keys();
  std::erase_if(captions, [&](const std::string& key) { return std::ranges::binary_search(pictures, key); });
  offerKeysIn(*caption_, "none", captions, chosenCaption_.value_or(likelyCaption(captions)));
  apply();
}

void GalleryPanel::apply() {
  ThumbnailOptions options{.side = size_->value() * kSizeStep,
                           .pictureKey = keyChosenIn(*picture_),
                           .captionKey = keyChosenIn(*caption_),
                           .naming = annotations_.labels.naming()};
  if (!document_.pictureKeys().empty()) options.usualKey = document_.pictureKeys().front();
  grid_->setOptions(options);
  pages_->setCurrentIndex(document_.sampled() && !options.usualKey && !options.pictureKey ? 1 : 0);
}

}  // namespace rs
