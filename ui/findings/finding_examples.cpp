#include "ui/findings/finding_examples.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

constexpr int kExampleSide = 132;

}  // namespace

FindingExamples::FindingExamples(Document& document, Browsing& browsing)
    : document_(document), browsing_(browsing), previews_(document, 16 << 20, 1, [this] { update(); }) {
  named(this, "findingExamples", "The finding's first records");
  connect(&browsing, &Browsing::currentChanged, this, qOverload<>(&QWidget::update));
}

void FindingExamples::setFinding(FindingPtr finding) {
  if (std::exchange(finding_, finding) == finding) return;
  previews_.setMaker([finding, side = static_cast<int>(kExampleSide * devicePixelRatioF())](const Record& record,
                                                                                            const Readings& readings) {
    return thumbnailOf(record, readings, {.side = side, .captionKey = finding->featureIn(record.number)});
  });
  update();
}

std::vector<std::pair<std::uint64_t, QRect>> FindingExamples::tiles() const {
  // Remote records are fetched only when the user goes to them.
  if (!finding_ || !document_.dataset() || document_.dataset()->fileList().remote) return {};
  const int line = fontMetrics().height() + 8;
  const bool pictures = !document_.pictureKeys().empty();
  const QSize size = pictures ? QSize(kExampleSide + 8, kExampleSide + line) : QSize(width() - 16, line);
  const int across = std::max(1, (width() - 16) / std::max(1, size.width()));
  std::vector<std::pair<std::uint64_t, QRect>> all;
  for (const std::uint64_t record :
       finding_->records.first(static_cast<std::size_t>(across) * (height() / size.height()))) {
    const auto place = static_cast<int>(all.size());
    if (record < document_.dataset()->recordCount())
      all.emplace_back(record, QRect(QPoint(8 + place % across * size.width(), place / across * size.height()), size));
  }
  return all;
}

void FindingExamples::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const int line = fontMetrics().height() + 8;
  std::vector<std::uint64_t> records;
  for (const auto& [record, tile] : tiles()) {
    records.push_back(record);
    painter.fillRect(tile.adjusted(1, 1, -1, -1), palette().base());
    if (browsing_.currentRecord() == record) painter.fillRect(tile.adjusted(1, 1, -1, -1), selectionTint());
    const Thumbnail* preview = previews_.find(record);
    if (preview == nullptr) continue;
    if (!preview->image.isNull() && tile.height() > line) {
      painter.save();
      painter.setClipRect(tile);
      paintBoxes(painter, paintThumbnail(painter, tile.adjusted(4, 4, -4, -line), preview->image), preview->boxes, 1.5);
      painter.restore();
    }
    const QRect caption(tile.left() + 6, tile.bottom() - line, tile.width() - 12, line);
    const QString text = joinNonEmpty({qt('#' + document_.labelOf(record)),
                                       preview->caption.text.isEmpty() ? preview->problem : preview->caption.text},
                                      "   ");
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(caption, Qt::AlignVCenter, fontMetrics().elidedText(text, Qt::ElideRight, caption.width()));
  }
  previews_.want(records);
}

void FindingExamples::mousePressEvent(QMouseEvent* event) {
  for (const auto& [record, tile] : tiles()) {
    if (tile.contains(event->pos())) browsing_.goToRecord(record);
  }
}

}  // namespace rs
