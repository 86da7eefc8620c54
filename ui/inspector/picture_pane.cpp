#include "ui/inspector/picture_pane.h"

#include <QActionGroup>
#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QToolButton>

#include "ui/controls/saver.h"
#include "ui/document/strings.h"
#include "ui/inspector/file_naming.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr std::size_t kMaxLegendRegions = 12;
/// Past this, channels are too many for a list, and the view "uint8[…]:frames" suits better.
constexpr std::size_t kMaxListedChannels = 4096;

QAction* addMenuTool(QToolBar& tools, QMenu* menu, std::string_view iconName) {
  auto* button = new QToolButton;
  button->setText(menu->title());
  if (!iconName.empty()) button->setIcon(icon(iconName));
  button->setAccessibleName(menu->title());
  button->setToolTip(menu->title());
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  return tools.addWidget(button);
}

QString channelName(const Decoded& decoded, std::size_t channel) {
  const std::size_t channels = decoded.geometry()->channels;
  const bool pixels = decoded.array.dtype == DType::UInt8 || decoded.array.dtype == DType::UInt16;
  QStringList names{"red", "green", "blue", "alpha"};
  if (decoded.layout.bgr) names.swapItemsAt(0, 2);
  const bool named = channels == 3 || (channels == 4 && pixels);
  return QString("Channel %1").arg(channel) + (named ? " (" + names[static_cast<int>(channel)] + ")" : "");
}

QString regionName(const Mask& mask, const LegendEntry& entry) {
  if (!mask.instances) return qt(entry.object.label);
  return qt(fmt::format("#{} {}", entry.region - 1, entry.object.label)).trimmed();
}

/// Rich text, with every name escaped.
QString legendOf(const std::vector<Mask>& masks) {
  QStringList parts;
  for (const Mask& mask : masks) {
    QString part = shown(mask.key, 40).toHtmlEscaped() + ":";
    for (const LegendEntry& entry : std::span(mask.legend).first(std::min(mask.legend.size(), kMaxLegendRegions))) {
      part += QString(" &nbsp;<span style='color:%1'>■</span>&nbsp;%2")
                  .arg(regionColour(entry, mask.instances).name(), regionName(mask, entry).left(40).toHtmlEscaped());
    }
    if (mask.legend.size() > kMaxLegendRegions)
      part += qt(" and " + grouped(mask.legend.size() - kMaxLegendRegions) + " more");
    parts << (mask.legend.empty() ? part + " all background" : part);
  }
  return parts.join("<br>");
}

QStringList notesOn(const Inspection& found, const DrawingOptions& options, const Drawing& drawing) {
  QStringList notes;
  const auto add = [&](const std::string& note) { notes << (note.empty() ? QString() : sentence(note)); };
  add(orientationNote(found.decoded->orientation));
  if (const std::size_t channels = found.decoded->geometry()->channels; channels > 4 && !options.render.channel) {
    add(fmt::format("the first three of {} are drawn as red, green and blue", counted(channels, "channel")));
  }
  if (found.decoded->geometry()->channels > kMaxListedChannels)
    add(fmt::format("only the first {} channels can be chosen", grouped(kMaxListedChannels)));
  if (drawing.notNumbers > 0)
    add(counted(drawing.notNumbers, "pixel has NaN and is", "pixels have NaN and are") + " left clear");
  const Overlays& overlays = found.overlays;
  if (const auto count = std::ranges::count_if(overlays.boxes, &Box::outOfRange)) {
    add(counted(count, "box reaches", "boxes reach") + " outside 0…1");
  }
  if (const auto count = std::ranges::count_if(overlays.boxes, &Box::inverted)) {
    add(counted(count, "box has", "boxes have") + " a minimum that is not below its maximum");
  }
  if (const auto count = std::ranges::count_if(overlays.keypoints, &Keypoint::outOfRange)) {
    add(counted(count, "keypoint lies", "keypoints lie") + " outside 0…1");
  }
  for (const std::string& problem : overlays.problems) add(problem);
  return notes;
}

QPixmap rampOf(bool heat) {
  QImage ramp(256, 1, QImage::Format_RGB32);
  for (int level = 0; level < 256; ++level)
    ramp.setPixel(level, 0, heat ? heatColour(level) : qRgb(level, level, level));
  return QPixmap::fromImage(ramp.scaled(40, 10));
}

}  // namespace

PicturePane::PicturePane(Saver& saver) : saver_(saver) {
  QToolBar* tools = paneTools();
  buildTools(*tools);
  legend_->setTextFormat(Qt::RichText);
  range_->setContentsMargins(5, 0, 8, 0);
  setLayout(vbox({tools, {view_, 1}, frames_, legend_, notes_, hbox({{pixel_, 1}, ramp_, range_})}));
  setFocusProxy(view_);
  connect(view_, &PictureView::changed, this, &PicturePane::showPixel);
  connect(frames_, &Stepper::moved, this, &PicturePane::redraw);
  connect(channel_, &QComboBox::currentIndexChanged, this, &PicturePane::redraw);
}

void PicturePane::buildTools(QToolBar& tools) {
  const auto add = [&](const char* name, const QString& text, std::string_view iconName, const QKeySequence& keys,
                       std::function<void()> perform) {
    QAction* action = makeAction(this, name, text, iconName, keys, std::move(perform));
    addTool(*this, tools, action);
    return action;
  };
  add("pictureOut", "Zoom out", "zoom-out", Qt::Key_Minus, [this] { view_->zoom(0.5); });
  add("pictureIn", "Zoom in", "zoom-in", Qt::Key_Plus, [this] { view_->zoom(2); });
  add("pictureFit", "Fit", "fit", Qt::Key_0, [this] { view_->fit(); });
  actualSize_ = add("actualSize", "Actual size", "", Qt::Key_1, [this] { view_->zoom(1 / view_->scale()); });
  addToolGap(tools);
  channelTool_ = tools.addWidget(channel_);
  auto* display = new QMenu("Display", this);
  buildDisplayMenu(*display);
  addMenuTool(tools, display, "");
  auto* overlays = new QMenu("Overlays", this);
  for (const auto& [action, name, title] :
       {std::tuple(&boxes_, "showBoxes", "&Boxes"), std::tuple(&masks_, "showMasks", "&Masks"),
        std::tuple(&keypoints_, "showKeypoints", "&Keypoints")}) {
    *action = makeAction(this, name, title, "", QKeySequence(QString(title[1])), [this] { showOverlays(); });
    (*action)->setCheckable(true);
    (*action)->setChecked(true);
    (*action)->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    overlays->addAction(*action);
    addAction(*action);
  }
  overlaysTool_ = addMenuTool(tools, overlays, "layers");
  add("copyPicture", "Copy the picture", "copy", QKeySequence::Copy,
      [this] { QApplication::clipboard()->setImage(view_->scene().drawing.image); });
  add("savePicture", "Save the picture as…", "save", QKeySequence::Save, [this] { save(); });
}

void PicturePane::buildDisplayMenu(QMenu& menu) {
  auto* ranges = new QActionGroup(this);
  const auto add = [&](const char* name, const QString& title, std::optional<DisplayRange> range,
                       bool stretch = false) {
    QAction* action = makeAction(ranges, name, title, [this, range, stretch] {
      options_.render.range = range;
      options_.stretch = stretch;
      redraw();
    });
    action->setCheckable(true);
    menu.addAction(action);
    return action;
  };
  usualRange_ = add("usualRange", "&Usual range for the type", std::nullopt);
  add("fullRange", "&Least to greatest value", std::nullopt, true);
  add("unitRange", "0 to 1", DisplayRange{0, 1});
  add("signedRange", "−1 to 1", DisplayRange{-1, 1});
  add("byteRange", "0 to 255", DisplayRange{0, 255});
  add("wordRange", "0 to 65,535", DisplayRange{0, 65535});
  menu.addSeparator();
  heat_ = makeAction(this, "heatColours", "&Heat map colours", [this] { redraw(); });
  heat_->setCheckable(true);
  menu.addAction(heat_);
}

void PicturePane::setInspection(InspectionPtr inspection) {
  const bool keep = inspection_ && inspection_->target.key == inspection->target.key &&
                    inspection_->reading.dtype == inspection->reading.dtype &&
                    inspection_->reading.display == inspection->reading.display;
  inspection_ = std::move(inspection);
  if (!keep) {
    options_ = {};
    usualRange_->setChecked(true);
    heat_->setChecked(inspection_->reading.display != Display::Picture);
    view_->setScene({});
  }
  const Geometry geometry = *inspection_->decoded->geometry();
  frames_->offer("Frame", geometry.frames, keep ? frames_->current() : 0);
  offerChannels(geometry, keep);
  redraw();
}

void PicturePane::offerChannels(const Geometry& geometry, bool keep) {
  const QSignalBlocker quiet(channel_);
  const int chosen = keep ? channel_->currentIndex() : 0;
  QStringList names{geometry.channels > 4 ? "First three" : "All channels"};
  for (std::size_t channel = 0; channel < std::min(geometry.channels, kMaxListedChannels); ++channel) {
    names << channelName(*inspection_->decoded, channel);
  }
  channel_->clear();
  channel_->addItems(names);
  channel_->setCurrentIndex(chosen < names.size() ? chosen : 0);
  channelTool_->setVisible(geometry.channels > 1);
}

void PicturePane::redraw() {
  if (!inspection_) return;
  options_.render.frame = frames_->current();
  options_.render.channel =
      channel_->currentIndex() > 0 ? std::optional<std::size_t>(channel_->currentIndex() - 1) : std::nullopt;
  options_.heat = heat_->isChecked();
  heat_->setEnabled(options_.render.channel || inspection_->decoded->geometry()->channels == 1);
  drawing_.start([this, found = inspection_, options = options_](const Job::Context& job) {
    std::vector<QImage> masks;
    for (const Mask& mask : found->overlays.masks) masks.push_back(maskImage(mask));
    job.post([this, found, options, masks, drawing = draw(*found->decoded, options)] {
      drawn_ = found;
      drawnWith_ = options;
      maskImages_ = masks;
      showDrawing(drawing);
    });
  });
}

void PicturePane::showDrawing(const Result<Drawing>& drawing) {
  const Drawing shown = drawing.value_or(Drawing{});
  const QSize size = shown.image.size();

  view_->setScene({.drawing = shown,
                   .stretched = isOblong(size.height(), size.width()) && drawn_->reading.display != Display::Picture});
  showOverlays();
  setRemark(*notes_, drawing ? notesOn(*drawn_, drawnWith_, shown) : QStringList(sentence(drawing.error().message)));
  ramp_->setPixmap(rampOf(shown.heat));
  range_->setText(qt(fmt::format("{:g} to {:g}", shown.range.low, shown.range.high)));
  range_->setToolTip(qt(fmt::format("{} is drawn darkest and {} lightest. Change this under Display.",
                                    shortest(shown.range.low), shortest(shown.range.high))));
}

void PicturePane::showOverlays() {
  if (!drawn_) return;
  const Overlays& overlays = drawn_->overlays;
  Scene scene{.drawing = view_->scene().drawing, .stretched = view_->scene().stretched};
  if (boxes_->isChecked()) scene.boxes = overlays.boxes;
  scene.coloursByInstance = std::ranges::any_of(overlays.masks, &Mask::instances);
  if (masks_->isChecked()) scene.masks = maskImages_;
  if (keypoints_->isChecked()) scene.keypoints = overlays.keypoints;
  view_->setScene(std::move(scene));
  boxes_->setEnabled(!overlays.boxes.empty());
  masks_->setEnabled(!overlays.masks.empty());
  keypoints_->setEnabled(!overlays.keypoints.empty());
  overlaysTool_->setVisible(!overlays.empty());
  setRemark(*legend_, {masks_->isChecked() ? legendOf(overlays.masks) : QString()});
}

void PicturePane::showPixel() {
  actualSize_->setIconText(QString("%1%").arg(view_->scale() * 100, 0, 'f', 0));
  const std::optional<QPoint> pixel = view_->pixel();
  pixel_->setForegroundRole(pixel ? QPalette::WindowText : QPalette::PlaceholderText);
  if (!pixel || !drawn_) return pixel_->setText("Point at a pixel for its value");
  const Geometry geometry = *drawn_->decoded->geometry();
  const RenderOptions& options = drawnWith_.render;
  const std::size_t first = options.channel.value_or(0);
  const std::size_t end = options.channel ? first + 1 : std::min<std::size_t>(geometry.channels, 32);
  QStringList values;
  for (std::size_t channel = first; channel < end; ++channel) {
    values << qt(drawn_->decoded->array.text(geometry.indexOf(options.frame, pixel->y(), pixel->x(), channel)));
  }
  if (!options.channel && end < geometry.channels) values << "…";
  QString text = QString("row %1, column %2: %3").arg(pixel->y()).arg(pixel->x()).arg(values.join(", "));
  for (const Mask& mask : drawn_->overlays.masks) {
    const std::size_t at =
        pixel->y() * mask.height / geometry.height * mask.width + pixel->x() * mask.width / geometry.width;
    const auto entry = std::ranges::find(mask.legend, mask.regions[at], &LegendEntry::region);
    if (masks_->isChecked() && entry != mask.legend.end()) text += " · mask " + regionName(mask, *entry);
  }
  pixel_->setText(text);
}

void PicturePane::save() {
  if (!drawn_ || view_->scene().drawing.image.isNull()) return;
  saver_.ask(suggestedName(*drawn_->record, drawn_->target, "png"), "PNG pictures (*.png)",
             [image = view_->scene().drawing.image]() -> Result<std::string> {
               QBuffer png;
               if (!image.save(&png, "PNG")) return fail("the picture cannot be encoded as a PNG");
               return png.data().toStdString();
             });
}

}  // namespace rs
