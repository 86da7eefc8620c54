#include "ui/compare/pair_grid.h"

#include <QStyledItemDelegate>

#include "core/model/model.h"
#include "ui/document/strings.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

constexpr int kSideWidth = 188;
constexpr int kSideHeight = 120;
constexpr int kPairMargin = 8;

QString valuesOf(const Example& example, const Readings& readings, const std::optional<std::string>& only) {
  constexpr qsizetype kMaxLines = 12;
  QStringList lines;
  const auto add = [&](const auto& feature) {
    if (lines.size() < kMaxLines && (!only || feature.key == *only))
      lines << shown(feature.key, 40) + ": " + cellOf(example, feature, readings).text;
  };
  std::ranges::for_each(example.features(), add);
  std::ranges::for_each(example.featureLists(), add);
  return lines.empty() ? "No features" : lines.join('\n');
}

}  // namespace

class PairGrid::Model : public QAbstractListModel {
 public:
  using QAbstractListModel::QAbstractListModel;

  [[nodiscard]] const ComparedPtr& compared() const { return compared_; }
  void setCompared(ComparedPtr compared) {
    beginResetModel();
    compared_ = std::move(compared);
    endResetModel();
  }

  [[nodiscard]] QString caption(int row, std::size_t side) const {
    const LeakedPair& pair = compared_->comparison.pairs[row];
    return compared_->sides[side].choice.title + " #" + qt(grouped(side == 0 ? pair.first : pair.second));
  }
  [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override {
    return compared_ ? static_cast<int>(compared_->comparison.pairs.size()) : 0;
  }
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    if (role != Qt::AccessibleTextRole && role != Qt::ToolTipRole) return {};
    const std::optional<std::string>& key = compared_->comparison.pairs[index.row()].key;
    const QString text = caption(index.row(), 0) + " and " + caption(index.row(), 1) +
                         qt(key ? " have the same " + quoteName(*key) : " are the same record");
    return role == Qt::ToolTipRole ? tooltip(text) : text;
  }

 private:
  ComparedPtr compared_;
};

class PairGrid::Painter : public QStyledItemDelegate {
 public:
  explicit Painter(PairGrid& grid) : QStyledItemDelegate(&grid), grid_(grid) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {2 * kSideWidth + 3 * kPairMargin, kSideHeight + option.fontMetrics.height() + 3 * kPairMargin};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    painter->save();
    painter->setPen(option.palette.color(QPalette::Mid));
    painter->setBrush(option.state.testFlag(QStyle::State_Selected) ? selectionTint() : option.palette.alternateBase());
    painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
    const PairSides* halves = grid_.sidesAt(index.row());
    for (const int side : {0, 1}) {
      const QRect area(option.rect.topLeft() + QPoint(kPairMargin + side * (kSideWidth + kPairMargin), kPairMargin),
                       QSize(kSideWidth, kSideHeight));
      painter->setPen(option.palette.color(QPalette::Text));
      if (halves != nullptr) paintHalf(*painter, area, (*halves)[side]);
      painter->setPen(mutedColour());
      painter->drawText(
          QRect(area.left(), area.bottom() + kPairMargin, kSideWidth, option.fontMetrics.height()), Qt::AlignCenter,
          option.fontMetrics.elidedText(grid_.model_->caption(index.row(), side), Qt::ElideMiddle, kSideWidth));
    }
    painter->restore();
  }

 private:
  static void paintHalf(QPainter& painter, const QRect& area, const PairSide& half) {
    if (!half.picture.isNull()) return void(paintThumbnail(painter, area, half.picture));
    const QFontMetrics metrics = painter.fontMetrics();
    QStringList lines = half.text.split('\n');
    if (const int maxLines = area.height() / metrics.lineSpacing(); lines.size() > maxLines)
      lines = lines.first(maxLines - 1) << "…";
    for (QString& line : lines) line = metrics.elidedText(line, Qt::ElideRight, area.width());
    painter.drawText(area, Qt::AlignLeft | Qt::AlignTop, lines.join('\n'));
  }

  PairGrid& grid_;
};

PairGrid::PairGrid() : model_(new Model(this)) {
  named(this, "leakedPairs", "Leaked pairs");
  setModel(model_);
  setItemDelegate(new Painter(*this));
  setFlow(LeftToRight);
  setWrapping(true);
  setResizeMode(Adjust);
  setUniformItemSizes(true);
  setSpacing(5);
  setFrameShape(QFrame::NoFrame);
  setVerticalScrollMode(ScrollPerPixel);
  asking_.setSingleShot(true);
  connect(&asking_, &QTimer::timeout, this, &PairGrid::readWanted);
}

void PairGrid::setCompared(ComparedPtr compared) {
  reading_.cancel();
  cache_.clear();
  wanted_.clear();
  model_->setCompared(std::move(compared));
}

const PairGrid::PairSides* PairGrid::sidesAt(int row) {
  const PairSides* halves = cache_.object(row);
  if (halves == nullptr && wanted_.insert(row).second) asking_.start();
  return halves;
}

PairGrid::PairSide PairGrid::halfOf(const Side& side, RecordReader& reader, std::uint64_t number,
                                    const std::optional<std::string>& key, int size) {
  const auto record = reader.read(number);
  if (!record) return {.text = sentence(record.error().message)};
  const Thumbnail thumbnail = thumbnailOf(*record, side.readings, {.side = size, .pictureKey = key});
  return {thumbnail.image,
          thumbnail.image.isNull() ? valuesOf(Example(record->payload), side.readings, key) : QString()};
}

void PairGrid::readWanted() {
  std::erase_if(wanted_, [this](int row) {
    return cache_.contains(row) || !visualRect(model_->index(row)).intersects(viewport()->rect());
  });
  if (wanted_.empty()) return;
  reading_.start([this, rows = wanted_, compared = model_->compared(),
                  size = static_cast<int>(kSideWidth * devicePixelRatioF())](const Job::Context& job) {
    const auto& [first, second] = compared->sides;
    RecordReader firstReader(*first.dataset, job.stop);
    RecordReader secondReader(*second.dataset, job.stop);
    for (const int row : rows) {
      if (job.stop.stop_requested()) return;
      const LeakedPair& pair = compared->comparison.pairs[row];
      job.post([this, row,
                halves = PairSides{halfOf(first, firstReader, pair.first, pair.key, size),
                                   halfOf(second, secondReader, pair.second, pair.key, size)}] {
        cache_.insert(row, new PairSides(halves));
        wanted_.erase(row);
        update(model_->index(row));
      });
    }
  });
}

}  // namespace rs
