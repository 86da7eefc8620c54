#include "ui/records/table_menus.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include "ui/controls/filter_menu.h"
#include "ui/controls/record_copier.h"
#include "ui/document/browsing.h"
#include "ui/document/current_record.h"
#include "ui/document/sorting.h"
#include "ui/records/column_chooser.h"
#include "ui/records/column_dialog.h"
#include "ui/widgets/actions.h"

namespace rs {

TableMenus::TableMenus(const Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
                       Sorting& sorting, CurrentRecord& current, const TableModel& model, QTableView& table)
    : QObject(&table),
      document_(document),
      browsing_(browsing),
      columns_(columns),
      filtering_(filtering),
      sorting_(sorting),
      current_(current),
      model_(model),
      table_(table),
      choose_(makeAction(this, "chooseColumns", "Choose &columns…", "table", QKeySequence("Ctrl+Shift+K"),
                         [this] { showChooser(); })),
      add_(makeAction(this, "addColumn", "&Add a computed column…", "plus", QKeySequence("Ctrl+N"),
                      [this] { (new ColumnDialog(document_, columns_, "", &table_))->open(); })) {
  table.addActions({choose_, add_});
  QHeaderView* header = table.horizontalHeader();
  header->setSectionsMovable(true);
  header->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(header, &QHeaderView::sectionClicked, this, &TableMenus::sortByClick);
  connect(header, &QHeaderView::sectionMoved, this, &TableMenus::followDrag);
  connect(header, &QWidget::customContextMenuRequested, this, &TableMenus::showHeaderMenu);
  connect(&current, &CurrentRecord::changed, this, &TableMenus::showCellMenu);
}

std::optional<ColumnName> TableMenus::nameAt(int column) const {
  return column >= 0 && column < model_.columnCount() ? model_.columns()[column].columnName() : std::nullopt;
}

/// Ascending, then descending, then the stored order.
void TableMenus::sortByClick(int column) {
  const auto name = nameAt(column);
  if (!name) return;
  std::optional<SortKey> key = sorting_.key();
  if (!key || key->column != *name) {
    key = {*name, model_.naturalOrderOf(*name)};
  } else if (std::exchange(key->descending, true)) {
    key.reset();
  }
  sorting_.sortBy(std::move(key));
}

/// The order belongs to the layout, so the header's own move is taken back.
void TableMenus::followDrag(int column, int from, int to) {
  if (undoingDrag_) return;
  const QScopedValueRollback undoing(undoingDrag_, true);
  table_.horizontalHeader()->moveSection(to, from);
  while (to != from && !nameAt(to)) to += to < from ? 1 : -1;
  const auto moved = nameAt(column);
  if (!moved || to == from) return;
  const auto move = [this, moved, target = *nameAt(to)] { columns_.move(*moved, target); };
  QMetaObject::invokeMethod(this, move, Qt::QueuedConnection);
}

void TableMenus::addSortChoices(QMenu& menu, const ColumnName& column) {
  using enum SortKey::By;
  for (const auto& [by, title] : {std::pair(Value, "value"), std::pair(Length, "length"), std::pair(Size, "size")}) {
    if (column.computed && by != Value) break;
    for (const bool descending : {false, true}) {
      const SortKey key{column, by, descending};
      const QString text = QString("Sort by %1, %2").arg(title, descending ? "descending" : "ascending");
      QAction* action = makeAction(&menu, "sortBy", text, [this, key] { sorting_.sortBy(key); });
      action->setCheckable(sorting_.key() == key);
      action->setChecked(true);
      menu.addAction(action);
    }
  }
}

void TableMenus::addColumnChoices(QMenu& menu, const std::optional<ColumnName>& column) {
  if (sorting_.key()) {
    menu.addAction(makeAction(&menu, "unsort", "Back to the stored &order", [this] { sorting_.sortBy(std::nullopt); }));
  }
  menu.addSeparator();
  if (column) {
    menu.addAction(makeAction(&menu, "chartColumn", "&Group and chart by this column",
                              [this, column] { emit columns_.chartAsked(*column); }));
    menu.addAction(makeAction(&menu, "moveToFront", "Move this column to the &front",
                              [this, column] { columns_.bringToFront(*column); }));
    menu.addAction(
        makeAction(&menu, "hideColumn", "&Hide this column", [this, column] { columns_.setShown({*column}, false); }));
  }
  if (const ComputedColumn* computed =
          column && column->computed ? findColumn(columns_.computed(), column->name) : nullptr;
      computed != nullptr && computed->definition) {
    menu.addAction(makeAction(&menu, "editColumn", "Cha&nge this column…", [this, column] {
      (new ColumnDialog(document_, columns_, column->name, &table_))->open();
    }));
    menu.addAction(
        makeAction(&menu, "removeColumn", "&Remove this column", [this, column] { columns_.undefine(column->name); }));
  }
  menu.addActions({add_, choose_});
}

void TableMenus::showHeaderMenu(QPoint place) {
  const QHeaderView& header = *table_.horizontalHeader();
  const auto column = nameAt(header.logicalIndexAt(place));
  QMenu& menu = *makePopupMenu(&table_, "headerMenu");
  if (column) addSortChoices(menu, *column);
  addColumnChoices(menu, column);
  menu.popup(header.viewport()->mapToGlobal(place));
}

void TableMenus::askAboutCell(int column, QPoint globalPlace) {
  const auto record = browsing_.currentRecord();
  if (!record) return;
  request_ = {*record, nameAt(column), globalPlace};
  showCellMenu();
}

void TableMenus::showCellMenu() {
  const LoadedRecordPtr& record = current_.record();
  if (request_ && browsing_.currentRecord() != request_->record) request_.reset();
  if (!request_ || !record || record->number != request_->record) return;
  const Request request = *std::exchange(request_, std::nullopt);
  QMenu& menu = *makePopupMenu(&table_, "cellMenu");
  if (const auto& column = request.column) {
    const Feature* feature = record->example.find(column->name);
    const FeatureList* list = feature == nullptr ? record->example.findList(column->name) : nullptr;
    if (column->computed) {
      addFilterChoices(menu, browsing_, filtering_,
                       likenessesOf(*column, model_.computedValue(column->name, record->number)));
    } else if (record->example.kind() != PayloadKind::Other && record->damage.empty()) {
      addFilterChoices(menu, browsing_, filtering_, likenessesOf(column->name, feature, list));
    }
    menu.addSeparator();
    addSortChoices(*menu.addMenu("&Sort"), *column);
  }
  RecordCopier::offerIn(menu, table_);
  addColumnChoices(menu, request.column);
  menu.popup(request.place);
}

void TableMenus::showChooser() {
  auto* chooser = table_.findChild<ColumnChooser*>();
  if (chooser == nullptr) chooser = new ColumnChooser(columns_, &table_);
  chooser->show();
  chooser->activateWindow();
}

}  // namespace rs
