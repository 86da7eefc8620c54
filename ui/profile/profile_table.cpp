#include "ui/profile/profile_table.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr int kPadding = 8;
constexpr int kMarkWidth = 20;

void paintBars(QPainter& painter, const QRectF& area, const std::vector<std::uint64_t>& bars) {
  constexpr double kMaxBarWidth = 10;
  if (bars.empty()) return;
  const auto highest = static_cast<double>(std::ranges::max(bars));
  const double pitch = std::min(kMaxBarWidth, area.width() / static_cast<double>(bars.size()));
  double left = area.left();
  for (const std::uint64_t count : bars) {
    // Rare values must stay visible.
    const double height = count == 0 ? 0 : std::max(1.5, area.height() * static_cast<double>(count) / highest);
    const double width = std::floor(left + pitch) - std::floor(left) - (pitch >= 4 ? 1 : 0);
    painter.fillRect(QRectF(std::floor(left), area.bottom() - height, std::max(1.0, width), height), seriesColour(0));
    left += pitch;
  }
}

class ProfileDelegate final : public QStyledItemDelegate {
 public:
  ProfileDelegate(const ProfileModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    painter->fillRect(option.rect, index.row() % 2 == 0 ? option.palette.base() : option.palette.alternateBase());
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, selectionTint());
    QRect area = option.rect.adjusted(kPadding, 0, -kPadding, 0);
    if (index.column() == ProfileModel::kHistogram)
      return paintBars(*painter, area.adjusted(0, 5, 0, -4), model_.barsAt(index.row()));
    const bool isKey = index.column() == ProfileModel::kKey;
    if (isKey) {
      index.data(Qt::DecorationRole).value<QIcon>().paint(painter, {area.left(), area.center().y() - 7, 16, 16});
      area.setLeft(area.left() + kMarkWidth);
    }
    const QVariant ink = index.data(Qt::ForegroundRole);
    painter->setPen(ink.isValid() ? ink.value<QColor>() : option.palette.color(QPalette::Text));
    // Related keys share a prefix and differ at the end.
    painter->drawText(
        area, index.data(Qt::TextAlignmentRole).toInt(),
        option.fontMetrics.elidedText(index.data().toString(), isKey ? Qt::ElideMiddle : Qt::ElideRight, area.width()));
  }

 private:
  const ProfileModel& model_;
};

}  // namespace

ProfileTable::ProfileTable(ProfileModel& model) : model_(model) {
  named(this, "profile", "Profile of each feature");
  setModel(&model);
  setItemDelegate(new ProfileDelegate(model, this));
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollMode(ScrollPerPixel);
  setShowGrid(false);
  setTabKeyNavigation(false);
  setFrameShape(NoFrame);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 14);
  QHeaderView& header = *horizontalHeader();
  header.setHighlightSections(false);
  header.setStretchLastSection(true);
  header.setSortIndicatorClearable(true);
  header.setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
}

int ProfileTable::wantedWidth(int column) const {
  constexpr int kMeasuredRows = 60;
  int width = fontMetrics().horizontalAdvance(model_.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
  for (int row = 0; row < std::min(kMeasuredRows, model_.rowCount()); ++row)
    width = std::max(width, fontMetrics().horizontalAdvance(model_.index(row, column).data().toString()));
  return width + 2 * kPadding + 2 + (column == ProfileModel::kKey ? kMarkWidth : 0);
}

void ProfileTable::fitColumns() {
  using enum ProfileModel::Column;
  constexpr int kMinWidth = 80;
  int available = viewport()->width();
  const auto give = [&](int column, int width) {
    setColumnWidth(column, width);
    available -= width;
  };
  give(kHistogram, std::clamp(available / 7, kMinWidth, 200));
  for (const int column : {kPresent, kEmpty, kDistinct, kMean}) give(column, wantedWidth(column));
  give(kType, std::min(wantedWidth(kType), std::max(kMinWidth, available * 3 / 10)));
  const int forKey = std::max({kMinWidth, available * 11 / 20, available - wantedWidth(kContent)});
  give(kKey, std::min(std::max(wantedWidth(kKey), available / 3), forKey));
  give(kContent, std::max(kMinWidth, available));
}

void ProfileTable::setWhyEmpty(const QString& why) {
  whyEmpty_ = why;
  viewport()->update();
}

void ProfileTable::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fitColumns();
}

void ProfileTable::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (model_.rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(mutedColour());
  painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, whyEmpty_);
}

}  // namespace rs
