#include "ui/objects/object_model.h"

#include <QPainter>
#include <QTimer>

#include "ui/document/thumbnail.h"

namespace rs {

ObjectModel::ObjectModel(Document& document, Form form)
    : form_(form), crops_(document, 256 << 20, 2, [this] {
        if (form_ == Form::Crops && rowCount({}) > 0)
          emit dataChanged(index(0, 0), index(rowCount({}) - 1, 0), {Qt::DecorationRole});
      }) {
  crops_.setMaker(cropsOf);
}

ObjectModel::Crops ObjectModel::cropsOf(const Record& record, const Readings& readings) {
  constexpr std::size_t kMaxOfRecord = 2000;
  const Thumbnail whole = thumbnailOf(record, readings, {.side = 1024});
  const auto width = static_cast<float>(whole.image.width());
  const auto height = static_cast<float>(whole.image.height());
  Crops crops;
  for (const Box& box : std::span(whole.boxes).first(std::min(whole.boxes.size(), kMaxOfRecord))) {
    const auto inside = [](float edge) { return edge > 0 ? std::min(edge, 1.0F) : 0; };
    const QRectF place(QPointF(inside(box.left) * width, inside(box.top) * height),
                       QPointF(inside(box.right) * width, inside(box.bottom) * height));
    QImage& tile = crops.images.emplace_back(kCropSide, kCropSide, QImage::Format_ARGB32_Premultiplied);
    tile.fill(Qt::transparent);
    const QRect part = place.normalized().toAlignedRect();
    if (part.isEmpty()) continue;
    const QImage crop = whole.image.copy(part).scaled(tile.size(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
    QPainter(&tile).drawImage((kCropSide - crop.width()) / 2, (kCropSide - crop.height()) / 2, crop);
  }
  return crops;
}

void ObjectModel::setList(std::shared_ptr<const ObjectList> list) {
  beginResetModel();
  list_ = std::move(list);
  endResetModel();
}

int ObjectModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || !list_
             ? 0
             : static_cast<int>(std::min(list_->rows.size(), form_ == Form::Crops ? kMaxCrops : SIZE_MAX));
}

QVariant ObjectModel::cropOf(const ListedObject& object) const {
  if (const Crops* made = crops_.find(object.record); made != nullptr && object.box < made->images.size())
    return made->images[object.box];
  if (lacking_.empty()) QTimer::singleShot(0, this, [this] { crops_.want(std::exchange(lacking_, {})); });
  if (std::ranges::count(lacking_, object.record) == 0) lacking_.push_back(object.record);
  QImage blank(kCropSide, kCropSide, QImage::Format_ARGB32_Premultiplied);
  blank.fill(Qt::transparent);
  return blank;
}

QVariant ObjectModel::data(const QModelIndex& index, int role) const {
  const ListedObject& object = list_->at(index.row());
  const QString name = qt(list_->objects->classes[object.classNumber]);
  if (form_ == Form::Crops) {
    if (role == Qt::DecorationRole) return cropOf(object);
    return role == Qt::DisplayRole   ? name
           : role == Qt::ToolTipRole ? tooltip(name + qt(" in record " + grouped(object.record)))
                                     : QVariant();
  }
  const auto column = static_cast<ObjectList::Column>(index.column());
  if (role == Qt::TextAlignmentRole) return headerData(column, Qt::Horizontal, role);
  if (role != Qt::DisplayRole) return {};
  if (column == ObjectList::kClass) return name;
  const double value = ObjectList::valueOf(object, column);
  if (std::isnan(value)) return "—";
  return qt(column == ObjectList::kRecord ? grouped(object.record)
            : column == ObjectList::kArea ? fmt::format("{:.2f}%", 100 * value)
                                          : fmt::format("{:.{}f}", value, column == ObjectList::kAspect ? 2 : 1));
}

QVariant ObjectModel::headerData(int section, Qt::Orientation orientation, int role) const {
  constexpr std::array kTitles{"Record",        "Class", "Width in pixels", "Height in pixels", "Share of the picture",
                               "Width ÷ height"};
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole)
    return (Qt::AlignVCenter | (section == ObjectList::kClass ? Qt::AlignHCenter : Qt::AlignRight)).toInt();
  return role == Qt::DisplayRole ? kTitles.at(section) : QVariant();
}

}  // namespace rs
