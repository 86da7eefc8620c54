#include "ui/records/column_chooser.h"

#include <QAbstractListModel>
#include <QGridLayout>
#include <QPushButton>

#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/layouts.h"

namespace rs {

/// The columns that the search has found.
class ColumnList final : public QAbstractListModel {
 public:
  ColumnList(ColumnLayout& layout, QObject* parent) : QAbstractListModel(parent), layout_(layout) {}

  [[nodiscard]] const std::vector<ColumnName>& columns() const { return columns_; }

  void show(std::vector<ColumnName> columns) {
    const bool keepsRows = columns.size() == columns_.size();
    if (!keepsRows) beginResetModel();
    columns_ = std::move(columns);
    if (!keepsRows) return endResetModel();
    if (!columns_.empty()) emit dataChanged(index(0), index(rowCount({}) - 1));
  }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
  }

  [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override {
    return QAbstractListModel::flags(index) | Qt::ItemIsUserCheckable;
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const ColumnName& column = columns_[index.row()];
    if (role == Qt::CheckStateRole) return layout_.isShown(column) ? Qt::Checked : Qt::Unchecked;
    if (role != Qt::DisplayRole) return {};
    const ComputedColumn* computed = column.computed ? findColumn(layout_.computed(), column.name) : nullptr;
    return shown(computed != nullptr ? column.text() + "  –  " + computed->meaning : column.name, 200);
  }

  bool setData(const QModelIndex& index, const QVariant& value, int /*role*/) override {
    layout_.setShown({columns_[index.row()]}, value.toInt() == Qt::Checked);
    return true;
  }

 private:
  ColumnLayout& layout_;
  std::vector<ColumnName> columns_;
};

ColumnChooser::ColumnChooser(ColumnLayout& layout, QWidget* parent)
    : QDialog(parent), layout_(layout), model_(new ColumnList(layout, this)) {
  setObjectName("columnChooser");
  setWindowTitle("Columns");
  setAttribute(Qt::WA_DeleteOnClose);
  search_->setPlaceholderText("Search");
  search_->setClearButtonEnabled(true);
  list_->setUniformItemSizes(true);
  list_->setLayoutMode(QListView::Batched);
  list_->setBatchSize(2000);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setModel(model_);

  const auto button = [](const char* name, const QString& title, const std::function<void()>& perform) {
    QPushButton* made = makeButton(name, title, "", perform);
    made->setAutoDefault(false);
    return made;
  };
  QBoxLayout* side = vbox({button("showListed", "&Show listed", [this] { layout_.setShown(model_->columns(), true); }),
                           button("hideListed", "&Hide listed", [this] { layout_.setShown(model_->columns(), false); }),
                           Gap{12}, button("moveUp", "Move &up", [this] { moveCurrent(-1); }),
                           button("moveDown", "Move &down", [this] { moveCurrent(1); }), Spring(),
                           button("resetColumns", "&Reset", [this] { layout_.restoreDefaults(); })},
                          {}, kStyleSpacing);
  auto* grid = new QGridLayout(this);
  grid->addWidget(search_, 0, 0);
  grid->addWidget(list_, 1, 0);
  grid->addLayout(side, 1, 1);
  grid->addWidget(count_, 2, 0);
  grid->addWidget(button("closeColumns", "&Close", [this] { accept(); }), 2, 1);

  connect(search_, &QLineEdit::textChanged, this, &ColumnChooser::refresh);
  connect(&layout, &ColumnLayout::changed, this, &ColumnChooser::refresh);
  resize(480, 460);
  refresh();
}

void ColumnChooser::refresh() {
  std::vector<ColumnName> columns = layout_.all();
  const auto showing = std::ranges::count_if(columns, [this](const auto& column) { return layout_.isShown(column); });
  const std::string total = grouped(showing) + " of " + counted(columns.size(), "column") + " shown";
  std::erase_if(columns, [wanted = search_->text()](const ColumnName& column) {
    return !qt(column.computed ? column.text() : column.name).contains(wanted, Qt::CaseInsensitive);
  });
  count_->setText(columns.empty() ? "No column's name has that in it." : qt(total));
  model_->show(std::move(columns));
}

void ColumnChooser::moveCurrent(int step) {
  const QModelIndex from = list_->currentIndex();
  const QModelIndex to = from.siblingAtRow(from.row() + step);
  if (!from.isValid() || !to.isValid()) return;
  layout_.move(model_->columns()[from.row()], model_->columns()[to.row()]);
  list_->setCurrentIndex(to);
}

}  // namespace rs

#include "moc_column_chooser.cpp"
