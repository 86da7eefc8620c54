#include "ui/inspector/steps_pane.h"

#include <QApplication>
#include <QHeaderView>
#include <QScopedValueRollback>

#include "ui/document/strings.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace rs {

class StepsModel final : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  /// False if it has that record already.
  bool setRecord(const LoadedRecordPtr& record) {
    if (record == record_) return false;
    beginResetModel();
    record_ = record;
    lists_.clear();
    steps_ = 0;
    for (const FeatureList& list : record->example.featureLists()) {
      lists_.push_back(&list);
      steps_ = std::max(steps_, static_cast<int>(list.steps.size()));
    }
    std::ranges::sort(lists_, {}, &FeatureList::key);
    endResetModel();
    return true;
  }

  /// Null past the end of a shorter list.
  [[nodiscard]] const Feature* stepAt(const QModelIndex& index) const {
    if (!index.isValid()) return nullptr;
    const auto steps = lists_[index.column()]->steps;
    return index.row() < std::ssize(steps) ? &steps[index.row()] : nullptr;
  }

  [[nodiscard]] QModelIndex placeOf(const Feature* step) const {
    for (int column = 0; column < std::ssize(lists_); ++column) {
      const auto steps = lists_[column]->steps;
      if (std::less_equal()(steps.data(), step) && std::less()(step, steps.data() + steps.size())) {
        return index(static_cast<int>(step - steps.data()), column);
      }
    }
    return {};
  }

  [[nodiscard]] int rowCount(const QModelIndex& /*parent*/) const override { return steps_; }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(lists_.size());
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const Feature* step = stepAt(index);
    const auto cell = [&] {
      if (step != nullptr) return cellOf(record_->example, *step, record_->readings);
      return Cell{.text = "— ended"};
    };
    switch (role) {
      case Qt::DisplayRole: return cell().text;
      case Qt::ToolTipRole: return step != nullptr ? cellTooltip(cell()) : "This list has fewer steps than another.";
      case Qt::ForegroundRole: return cellColour(cell());
      case Qt::FontRole: return cellFont(cell(), QApplication::font());
      case Qt::TextAlignmentRole: return (Qt::AlignVCenter | (cell().number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
      default: return {};
    }
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation == Qt::Vertical) return role == Qt::DisplayRole ? qt(grouped(section)) : QVariant();
    if (section >= std::ssize(lists_)) return {};
    const QString key = shown(lists_[section]->key, 300);
    return role == Qt::DisplayRole ? key : role == Qt::ToolTipRole ? tooltip(key) : QVariant();
  }

 private:
  LoadedRecordPtr record_;
  std::vector<const FeatureList*> lists_;
  int steps_ = 0;
};

StepsPane::StepsPane() : model_(new StepsModel(this)) {
  named(this, "steps", "Steps of the feature lists");
  setModel(model_);
  setFrameShape(QFrame::NoFrame);
  setSelectionMode(SingleSelection);
  setAlternatingRowColors(true);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  verticalHeader()->setMinimumWidth(fontMetrics().horizontalAdvance("0,000"));
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
}

void StepsPane::setRecord(const LoadedRecordPtr& record, const Feature* step) {
  const QScopedValueRollback following(following_, true);
  if (model_->setRecord(record)) {
    for (int column = 0; column < std::min(model_->columnCount({}), 100); ++column) {
      const auto widthOf = [this](const QVariant& text) { return fontMetrics().horizontalAdvance(text.toString()); };
      const int wanted = std::max(widthOf(model_->headerData(column, Qt::Horizontal, Qt::DisplayRole)),
                                  widthOf(model_->index(0, column).data()));
      setColumnWidth(column, std::clamp(wanted + 24, 90, 220));
    }
  }
  if (const QModelIndex place = model_->placeOf(step); place.isValid()) setCurrentIndex(place);
}

void StepsPane::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTableView::currentChanged(current, previous);
  if (const Feature* step = model_->stepAt(current); step != nullptr && !following_) emit stepChosen(step->span);
}

}  // namespace rs

#include "moc_steps_pane.cpp"
