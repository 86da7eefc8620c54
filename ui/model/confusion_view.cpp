#include "ui/model/confusion_view.h"

#include <QHeaderView>
#include <cmath>

#include "ui/document/browsing.h"
#include "ui/document/labelling.h"
#include "ui/document/model_session.h"
#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace rs {

class ConfusionView::Cells : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void setSummary(std::shared_ptr<const ResultSummary> summary, ScoringChoice scoringChoice, ClassNaming naming) {
    const bool resizes = (summary ? summary->evaluator->classCount() : 0) != rowTotals_.size();
    if (resizes) beginResetModel();
    summary_ = std::move(summary);
    scoringChoice_ = std::move(scoringChoice);
    naming_ = std::move(naming);
    rowTotals_.assign(summary_ ? summary_->evaluator->classCount() : 0, 0);
    if (summary_) {
      for (const auto& [place, cell] : summary_->evaluator->confusion()) rowTotals_[place.first] += cell.count;
    }
    if (resizes) endResetModel();
  }

  [[nodiscard]] const ConfusionCell* cellAt(const QModelIndex& index) const {
    const Evaluator::Confusion& cells = summary_->evaluator->confusion();
    const auto found = cells.find({index.row(), index.column()});
    return found == cells.end() ? nullptr : &found->second;
  }

  [[nodiscard]] QString titleOf(const QModelIndex& index) const {
    return "label " + nameOf(index.row()) + ", predicted " + nameOf(index.column());
  }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(rowTotals_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override { return rowCount(parent); }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (section >= std::ssize(rowTotals_)) return {};
    if (role == Qt::ToolTipRole)
      return tooltip((orientation == Qt::Vertical ? "Label " : "Predicted ") + nameOf(section));
    return role == Qt::DisplayRole ? nameOf(section) : QVariant();
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const ConfusionCell* cell = cellAt(index);
    if (cell == nullptr) return {};
    const double share = static_cast<double>(cell->count) / static_cast<double>(rowTotals_[index.row()]);
    if (role == Qt::DisplayRole) return qt(grouped(cell->count));
    if (role == Qt::TextAlignmentRole) return Qt::AlignCenter;
    if (role == Qt::ToolTipRole || role == Qt::AccessibleTextRole) {
      const QString text = qt(counted(cell->count, "record")) + " with " + titleOf(index) +
                           qt(fmt::format(": {:.3g}% of that label", 100 * share));
      return role == Qt::ToolTipRole ? tooltip(text) : text;
    }
    if (role != Qt::BackgroundRole) return {};
    QColor colour = index.row() == index.column() ? seriesColour(0) : severityColour(Severity::Error);
    colour.setAlphaF(static_cast<float>(0.1 + 0.4 * std::sqrt(share)));
    return colour;
  }

 private:
  [[nodiscard]] QString nameOf(int number) const {
    return classText(number, summary_->evaluator->className(number), scoringChoice_, naming_);
  }

  std::shared_ptr<const ResultSummary> summary_;
  ScoringChoice scoringChoice_;
  ClassNaming naming_;
  std::vector<std::uint64_t> rowTotals_;
};

ConfusionView::ConfusionView(Browsing& browsing, ModelSession& model, Labelling& labels)
    : browsing_(browsing), model_(model), labels_(labels), cells_(new Cells(this)) {
  named(this, "confusion", "Confusion matrix: rows are labels, columns are predictions");
  setModel(cells_);
  setFrameShape(QFrame::NoFrame);
  setSelectionMode(QAbstractItemView::SingleSelection);
  setCornerButtonEnabled(false);
  setTabKeyNavigation(false);
  verticalHeader()->setMaximumWidth(160);
  verticalHeader()->setMinimumWidth(32);
  verticalHeader()->setDefaultAlignment(Qt::AlignCenter);
  for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
    header->setMinimumSectionSize(1);
    header->setSectionsClickable(false);
    header->setTextElideMode(Qt::ElideRight);
  }
  connect(this, &QTableView::clicked, this, &ConfusionView::listRecords);
  connect(this, &QTableView::activated, this, &ConfusionView::listRecords);
}

void ConfusionView::setSummary(std::shared_ptr<const ResultSummary> summary) {
  cells_->setSummary(std::move(summary), model_.scoringChoice(), labels_.naming());
  fitCells();
  for (QAbstractScrollArea* part :
       std::initializer_list<QAbstractScrollArea*>{this, horizontalHeader(), verticalHeader()})
    part->viewport()->update();
}

void ConfusionView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fitCells();
}

void ConfusionView::fitCells() {
  const int count = std::max(1, cells_->rowCount({}));
  const int widest = fontMetrics().horizontalAdvance(qt(grouped(model_.results()->records().size()))) + 14;
  const QSize available = maximumViewportSize();
  horizontalHeader()->setDefaultSectionSize(std::max(widest, std::min(available.width() / count, 140)));
  verticalHeader()->setDefaultSectionSize(
      std::max(fontMetrics().height() + 2, std::min(available.height() / count, 48)));
}

void ConfusionView::listRecords(const QModelIndex& index) {
  const ConfusionCell* cell = cells_->cellAt(index);
  // A click may both click and activate; by the second, the list has taken this table's place.
  if (cell == nullptr || !isVisible()) return;
  const bool partial = cell->records.size() < cell->count || model_.running();
  browsing_.narrowTo({.title = cells_->titleOf(index) + (partial ? " (partial)" : ""),
                      .records = std::make_shared<const RecordSet>(cell->records),
                      .predictions = model_.generation()});
}

}  // namespace rs
