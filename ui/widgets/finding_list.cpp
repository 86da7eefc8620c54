#include "ui/widgets/finding_list.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr int kFindingMargin = 6;
constexpr int kFindingIndent = 34;

/// The folder is the same for most files, and would fill the line.
QString briefMessage(const Finding& finding) {
  return shown(finding.message, 1000).remove(shown(Path(finding.file.value_or("")).remove_filename().string()));
}

QRect linkArea(const QRect& row, const QFontMetrics& metrics, const Finding& finding) {
  const QString text = recordsOffer(finding);
  const int width = text.isEmpty() ? 0 : metrics.horizontalAdvance(text) + 4 * kFindingMargin;
  return {row.right() + 1 - width, row.top(), width, metrics.height() + 2 * kFindingMargin};
}

class FindingDelegate final : public QStyledItemDelegate {
 public:
  FindingDelegate(const FindingModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {100, 2 * (option.fontMetrics.height() + kFindingMargin) + 2};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Finding& finding = *model_.findings()[index.row()];
    const QRect& row = option.rect;
    const int line = option.fontMetrics.height();
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->fillRect(row, selectionTint());
      if (option.state.testFlag(QStyle::State_HasFocus))
        painter->fillRect(QRect(row.topLeft(), QSize(3, row.height())), option.palette.highlight());
    }
    painter->setPen(option.palette.color(QPalette::Window));
    painter->drawLine(row.bottomLeft(), row.bottomRight());
    severityIcon(finding.severity).paint(painter, {row.left() + 10, row.top() + kFindingMargin + line / 2 - 8, 16, 16});

    const auto write = [&](const QRect& area, const QString& text, const QFont& font, const QColor& ink) {
      painter->setFont(font);
      painter->setPen(ink);
      drawSentence(*painter, area, text);
    };
    const QRect link = linkArea(row, option.fontMetrics, finding);
    const QRect first(row.left() + kFindingIndent, row.top() + kFindingMargin, row.width() - kFindingIndent - 8, line);
    const QColor ink = option.palette.color(QPalette::Text);
    write(first.adjusted(0, 0, -link.width(), 0), findingTitle(finding), boldFont(), ink);
    write(first.translated(0, line + 1), briefMessage(finding), option.font, ink);
    QFont underlined = option.font;
    underlined.setUnderline(true);
    write(link.adjusted(2 * kFindingMargin, 0, 0, 0), recordsOffer(finding), underlined,
          option.palette.color(QPalette::Link));
    painter->restore();
  }

 private:
  const FindingModel& model_;
};

}  // namespace

QString findingTitle(const Finding& finding) {
  const std::string subject = finding.feature.value_or(Path(finding.file.value_or("")).filename());
  return qt(ruleName(finding.rule)) + (subject.empty() ? "" : "  ·  " + shown(subject, 200));
}

QString recordsOffer(const Finding& finding) {
  if (!namesRecords(finding)) return {};
  const std::uint64_t count = finding.count.value_or(finding.records.size());
  return count == 0 ? "Show the records" : qt("Show " + counted(count, "record"));
}

void FindingModel::setFindings(FindingList findings) {
  beginResetModel();
  findings_ = std::move(findings);
  endResetModel();
}

int FindingModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(findings_.size());
}

QVariant FindingModel::data(const QModelIndex& index, int role) const {
  const Finding& finding = *findings_[index.row()];
  if (role == Qt::DisplayRole) return findingTitle(finding);
  if (role == Qt::AccessibleDescriptionRole) return qt(severityName(finding.severity)) + ": " + briefMessage(finding);
  return role == Qt::ToolTipRole
             ? tooltip(briefMessage(finding) + "\n\n" + qt(ruleName(finding.rule) + ": " + ruleHelp(finding.rule)))
             : QVariant();
}

FindingListView::FindingListView() {
  setAccessibleName("Findings");
  setModel(&model_);
  setItemDelegate(new FindingDelegate(model_, this));
  setUniformItemSizes(true);
  setFrameShape(NoFrame);
  setMouseTracking(true);
  setVerticalScrollMode(ScrollPerPixel);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(this, &QListView::activated, this, [this] { emit recordsAsked(current()); });
}

void FindingListView::setFindings(FindingList findings) {
  if (findings == model_.findings()) return;
  const QScopedValueRollback replacing(replacing_, true);
  chosenByUser_ = chosenByUser_ && !findings.empty();
  const FindingPtr former = chosenByUser_ ? current() : nullptr;
  const auto same = std::ranges::find_if(findings, [&](const FindingPtr& each) {
    return former && std::tie(each->rule, each->feature, each->file, each->offset) ==
                         std::tie(former->rule, former->feature, former->file, former->offset);
  });
  const auto last = static_cast<int>(findings.size()) - 1;
  const int row = same != findings.end() ? static_cast<int>(same - findings.begin())
                                         : std::min(std::max(currentIndex().row(), 0), last);
  model_.setFindings(std::move(findings));
  // Partial results come while the user reads, and must not scroll the list.
  setAutoScroll(false);
  setCurrentIndex(model_.index(row));
  setAutoScroll(true);
  emit currentFindingChanged();
}

FindingPtr FindingListView::current() const {
  return currentIndex().isValid() ? model_.findings()[currentIndex().row()] : nullptr;
}

void FindingListView::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QListView::currentChanged(current, previous);
  if (replacing_ || !current.isValid()) return;
  chosenByUser_ = true;
  emit currentFindingChanged();
  emit chosen(this->current());
}

QRect FindingListView::linkRect(int row) const {
  return linkArea(visualRect(model_.index(row)), fontMetrics(), *model_.findings().at(row));
}

bool FindingListView::isOnLink(QPoint position) const {
  const QModelIndex index = indexAt(position);
  return index.isValid() && linkRect(index.row()).contains(position);
}

void FindingListView::mouseMoveEvent(QMouseEvent* event) {
  QListView::mouseMoveEvent(event);
  viewport()->setCursor(isOnLink(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void FindingListView::mouseReleaseEvent(QMouseEvent* event) {
  QListView::mouseReleaseEvent(event);
  if (event->button() != Qt::LeftButton || !indexAt(event->pos()).isValid() || !current()) return;
  // The first finding is current by default, so a click on it changes nothing that the view would signal.
  chosenByUser_ = true;
  emit chosen(current());
  if (isOnLink(event->pos())) emit recordsAsked(current());
}

}  // namespace rs

#include "moc_finding_list.cpp"
