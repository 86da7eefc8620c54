#include "ui/records/table_model.h"

#include "core/example/fingerprint.h"
#include "core/media/codecs/field_tree.h"
#include "core/project/tags.h"
#include "ui/document/annotations.h"
#include "ui/document/browsing.h"
#include "ui/document/column_layout.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/model_session.h"
#include "ui/document/prediction_text.h"
#include "ui/document/sorting.h"
#include "ui/document/strings.h"
#include "ui/document/tagging.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

QString contentOf(Bytes payload) {
  constexpr std::size_t kListedFields = 6;
  constexpr std::size_t kMaxInspectedSize = 1 << 20;
  const std::string size = counted(payload.size(), "byte");
  if (isText(payload.substr(0, kMaxInspectedSize)))
    return qt(fmt::format("text, {}: {}", size, printable(payload, 200)));
  if (!parsesAsMessage(payload)) return qt(size + ", not a protobuf");
  std::string text = "protobuf, " + size;
  if (payload.size() > kMaxInspectedSize) return qt(text);
  const FieldTree tree = fieldTreeOf(payload);
  for (const FieldNode& node : std::span(tree.fields).first(std::min(kListedFields, tree.fields.size()))) {
    text += fmt::format("  ·  {}: {}", node.field.number, node.valueText(40));
  }
  return qt(tree.fields.size() > kListedFields ? text + "  ·  …" : text);
}

FeatureCell featureCell(const Example& example, const Feature& feature, const Readings& readings) {
  FeatureCell cell{cellOf(example, feature, readings)};
  if (feature.count > 1) cell.naturalOrder = SortKey::By::Length;
  if (feature.count == 1 && cell.description && cell.emptiness == Emptiness::NotEmpty)
    cell.naturalOrder = SortKey::By::Size;
  return cell;
}

Cell computedCell(const Values& values) {
  constexpr std::size_t kListed = 8;
  QStringList parts;
  for (const Scalar& value : std::span(values).first(std::min(values.size(), kListed)))
    parts << (hasValue(value) ? qt(roughText(value)).left(200) : "no value");
  if (values.size() > kListed) parts << "…";
  const bool single = values.size() == 1;
  return {.text = (single ? "" : qt(fmt::format("[{}] ", values.size()))) + parts.join(", "),
          .emptiness = single && !hasValue(values[0]) ? Emptiness::Absent : Emptiness::NotEmpty,
          .number = single && numberOf(values[0]),
          .exact = single ? qt(exactText(values[0])) : ""};
}

/// `skipped` may be null.
RowCells cellsOf(const Record& record, const Readings& readings, const absl::flat_hash_set<std::string>* skipped) {
  if (record.damage != nullptr) return {.problem = qt(damageText(*record.damage))};
  const Example example(record.payload);
  if (example.kind() == PayloadKind::Other)
    return {.content = contentOf(record.payload), .fingerprint = fingerprintOf(example)};
  RowCells row{.fingerprint = fingerprintOf(example)};
  for (const Feature& feature : example.features()) {
    if (skipped == nullptr || !skipped->contains({feature.key.data(), feature.key.size()}))
      row.cells[std::string(feature.key)] = featureCell(example, feature, readings);
  }
  for (const FeatureList& list : example.featureLists()) {
    // A context feature and a list may have the same key; the cell then shows both.
    const auto [cell, isNew] =
        row.cells.try_emplace(std::string(list.key), FeatureCell{cellOf(example, list, readings), SortKey::By::Length});
    if (!isNew) cell->second.text += "  ·  " + cellOf(example, list, readings).text;
  }
  if (example.features().empty() && row.cells.empty()) row.content = "an Example with no features";
  return row;
}

QString gapText(const Damage& gap) {
  const std::string place = fmt::format("{} at offset {}", counted(gap.bytes, "byte"), grouped(gap.start.offset));
  if (gap.kind == Damage::Kind::Truncated) return qt("The file ends inside a record: " + place);
  return qt("Gap with no sound record: " + place);
}

}  // namespace

TableModel::TableModel(Document& document, Browsing& browsing, ColumnLayout& columnLayout, Sorting& sorting,
                       const Annotations& annotations)
    : document_(document),
      browsing_(browsing),
      columnLayout_(columnLayout),
      annotations_(annotations),
      rows_(document, 64 << 20, 1,
            [this] {
              noteKeys();
              refresh();
            }),
      thumbnails_(document, 16 << 20, 1, [this] { refresh(); }) {
  setRowMaker();
  connect(&columnLayout, &ColumnLayout::computedChanged, this, &TableModel::setRowMaker);
  connect(&document, &Document::datasetChanged, this, &TableModel::setRowMaker);
  for (const auto signal : {&Document::reset, &Document::readingsChanged}) {
    connect(&document, signal, this, &TableModel::arrangeColumns);
  }
  connect(&columnLayout, &ColumnLayout::changed, this, &TableModel::arrangeColumns);
  connect(&sorting, &Sorting::keyChanged, this, &TableModel::refresh);
  connect(&annotations.model, &ModelSession::resultsChanged, this, &TableModel::arrangeColumns);
  connect(&annotations.model, &ModelSession::planChanged, this, &TableModel::arrangeColumns);
  connect(&annotations.findings, &FindingBoard::changed, this, &TableModel::refresh);
}

void TableModel::setRowMaker() {
  std::vector<OutputColumn> defined;
  for (const ComputedColumn& column : columnLayout_.computed()) {
    if (column.definition) defined.push_back({column.name, *column.definition});
  }
  if (!std::exchange(computesColumns_, !defined.empty()) && defined.empty()) return;
  rows_.setMaker([defined, skipped = skipped_, dataset = document_.dataset(), columns = columnLayout_.computed()](
                     const Record& record, const Readings& readings) {
    RowCells row = cellsOf(record, readings, skipped.get());
    row.facts = RecordFacts::of(record);
    if (defined.empty() || !dataset) return row;
    const QueryOptions options{{}, readings, columns};
    ColumnReader reader(*dataset, defined, options);
    for (std::size_t place = 0; const Values& values : reader.read(record))
      row.computed[defined[place++].name] = {computedCell(values),
                                             values.size() == 1 ? ownedCopy(values[0]) : OwnedScalar()};
    return row;
  });
  refresh();
}

void TableModel::showColumns(int first, int last) {
  constexpr std::size_t kFewColumns = 300;
  constexpr int kMargin = 40;
  const bool skips = columns_.size() > kFewColumns;
  if (skips ? madeColumns_.contains(first) && madeColumns_.contains(last) : skipped_ == nullptr) return;
  madeColumns_ = {static_cast<std::uint64_t>(std::max(0, first - kMargin)), static_cast<std::uint64_t>(last + kMargin)};
  const auto skipped = skips ? std::make_shared<absl::flat_hash_set<std::string>>() : nullptr;
  for (std::size_t column = 0; skips && column < columns_.size(); ++column) {
    if (!madeColumns_.contains(column) && columns_[column].kind == TableColumn::Kind::Feature)
      skipped->insert(columns_[column].name);
  }
  skipped_ = skipped;
  computesColumns_ = true;
  setRowMaker();
}

void TableModel::arrangeColumns() {
  std::vector<TableColumn> columns;
  if (!document_.pictureKeys().empty()) columns.push_back({TableColumn::Kind::Thumbnail});
  const std::size_t front = columns.size();
  for (ColumnName& column : columnLayout_.all()) {
    if (columnLayout_.isShown(column))
      columns.push_back(
          {column.computed ? TableColumn::Kind::Computed : TableColumn::Kind::Feature, std::move(column.name)});
  }
  if (const ModelSession& model = annotations_.model; model.plan() && model.hasResults()) {
    std::vector<TableColumn> outputs;
    for (const Port& output : model.plan()->signature.outputs)
      outputs.push_back({TableColumn::Kind::Output, output.name});
    // Where `@predicted` sums them up, they give way to the features.
    const std::size_t place = model.results()->evaluator() != nullptr ? columns.size() : front;
    columns.insert(columns.begin() + static_cast<std::ptrdiff_t>(place), outputs.begin(), outputs.end());
  }
  columns.push_back({document_.keys().empty() ? TableColumn::Kind::Content : TableColumn::Kind::Filler});
  if (columns != columns_) {
    beginResetModel();
    columns_ = std::move(columns);
    madeColumns_ = {};
    endings_.clear();
    for (const TableColumn& column : columns_) {
      const std::string key = '/' + column.name;
      for (std::size_t slash = 0; slash != std::string::npos; slash = key.find('/', slash + 1))
        ++endings_[key.substr(slash)];
    }
    endResetModel();
  }
  refresh();
}

void TableModel::slideTo(std::uint64_t top, int count, int thumbnailSide) {
  top_ = top;
  const std::uint64_t rows = browsing_.rows().size();
  count = static_cast<int>(std::min<std::uint64_t>(count, rows - std::min(rows, top)));
  if (count > count_) {
    beginInsertRows({}, count_, count - 1);
    count_ = count;
    endInsertRows();
  } else if (count < count_) {
    beginRemoveRows({}, count, count_ - 1);
    count_ = count;
    endRemoveRows();
  }
  if (std::exchange(thumbnailSide_, thumbnailSide) != thumbnailSide) {
    thumbnails_.setMaker([thumbnailSide](const Record& record, const Readings& readings) {
      return thumbnailOf(record, readings, {.side = thumbnailSide});
    });
  }
  refresh();
}

void TableModel::refresh() {
  if (count_ == 0 || columns_.empty()) return;
  const Rows& rows = browsing_.rows();
  const Range visible{top_, top_ + count_};
  // With thousands of features, rows off the screen would push those on it out of the cache.
  rows_.want(recordsAround(rows, visible, columns_.size() < 1000 ? count_ : 0));
  if (columns_[0].kind == TableColumn::Kind::Thumbnail) thumbnails_.want(recordsAround(rows, visible, count_ / 2));
  emit dataChanged(index(0, 0), index(count_ - 1, columnCount() - 1));
  emit headerDataChanged(Qt::Vertical, 0, count_ - 1);
  emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

void TableModel::noteKeys() {
  std::vector<std::string> keys;
  for (int line = 0; line < count_; ++line) {
    const auto row = rowAt(line);
    const RowCells* cells = row ? rows_.find(row->record) : nullptr;
    if (cells == nullptr) continue;
    for (const auto& [key, cell] : cells->cells) {
      if (!document_.knowsKey(key)) keys.push_back(key);
    }
  }
  document_.addKeys(std::move(keys));
}

std::optional<Row> TableModel::rowAt(int line) const {
  const Rows& rows = browsing_.rows();
  return line >= 0 && top_ + line < rows.size() ? std::optional(rows.at(top_ + line)) : std::nullopt;
}

const Thumbnail* TableModel::thumbnailAt(int line) const {
  const auto row = rowAt(line);
  return row && row->gap == nullptr ? thumbnails_.find(row->record) : nullptr;
}

FindingMark TableModel::markAt(int line) const {
  const auto row = rowAt(line);
  return row && row->gap == nullptr ? annotations_.findings.marks().ofRecord(row->record) : FindingMark();
}

FindingMark TableModel::markAt(const QModelIndex& index) const {
  const auto row = rowAt(index.row());
  const TableColumn& column = columns_[index.column()];
  if (!row || row->gap != nullptr || column.kind != TableColumn::Kind::Feature) return {};
  return annotations_.findings.marks().ofCell(row->record, column.name);
}

Cell TableModel::bannerAt(int line) const {
  const auto banner = [](const QString& text, bool isProblem) {
    return Cell{.text = text, .emptiness = Emptiness::NotEmpty, .description = true, .problem = isProblem ? text : ""};
  };
  const auto row = rowAt(line);
  if (row && row->gap != nullptr) return banner(gapText(*row->gap), true);
  const RowCells* cells = row ? rows_.find(row->record) : nullptr;
  if (cells == nullptr) return {};
  return cells->problem.isEmpty() ? banner(cells->content, false) : banner("This record " + cells->problem, true);
}

std::optional<Cell> TableModel::cellAt(const QModelIndex& index) const {
  const auto row = rowAt(index.row());
  if (!row || !index.isValid()) return std::nullopt;
  if (Cell banner = bannerAt(index.row()); !banner.text.isEmpty()) return banner;
  const TableColumn& column = columns_[index.column()];
  const ModelResults& results = *annotations_.model.results();
  const RecordResult* result = results.find(row->record);
  if (column.kind == TableColumn::Kind::Output)
    return result != nullptr ? std::optional(outputCell(*result, column.name)) : std::nullopt;
  if (result != nullptr && column.columnName() == ColumnName{ModelResults::kPredicted, true})
    return predictedCell(results, *result, annotations_.labels.naming());
  const RowCells* cells = rows_.find(row->record);
  if (column.kind == TableColumn::Kind::Computed) {
    if (column.name == kTagsColumn || column.name == "notes")
      return Cell{.text = tagsText(document_, cells != nullptr ? cells->fingerprint : std::nullopt,
                                   column.name == kTagsColumn ? TagParts::Names : TagParts::Notes),
                  .emptiness = Emptiness::NotEmpty};
    if (cells != nullptr && cells->computed.contains(column.name)) return cells->computed.at(column.name).first;
    const Scalar value = computedValue(column.name, row->record);
    return hasValue(value) ? computedCell({value}) : Cell{.emptiness = Emptiness::NotEmpty};
  }
  if (cells == nullptr || column.kind != TableColumn::Kind::Feature || (skipped_ && skipped_->contains(column.name)))
    return std::nullopt;
  const auto cell = cells->cells.find(column.name);
  return cell != cells->cells.end() ? Cell(cell->second) : absentCell();
}

Scalar TableModel::computedValue(std::string_view column, std::uint64_t record) const {
  const RowCells* cells = rows_.find(record);
  if (cells != nullptr && cells->computed.contains(std::string(column)))
    return viewOf(cells->computed.at(std::string(column)).second);
  // During a run these are ahead of the columns that filters have.
  if (const Scalar value = annotations_.model.results()->valueOf(column, record); hasValue(value)) return value;
  const ComputedColumn* computed = findColumn(columnLayout_.computed(), column);
  if (computed == nullptr || !computed->valueOf || cells == nullptr || !cells->facts) return {};
  return computed->valueOf(*document_.dataset(), *cells->facts);
}

SortKey::By TableModel::naturalOrderOf(const ColumnName& column) const {
  for (int line = 0; line < count_ && !column.computed; ++line) {
    const auto row = rowAt(line);
    const RowCells* cells = row ? rows_.find(row->record) : nullptr;
    if (cells == nullptr) continue;
    const auto cell = cells->cells.find(column.name);
    if (cell != cells->cells.end() && cell->second.naturalOrder != SortKey::By::Value) return cell->second.naturalOrder;
  }
  return SortKey::By::Value;
}

int TableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
  if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
  const auto cell = cellAt(index);
  if (!cell) return {};
  return role == Qt::DisplayRole ? cell->text : cellTooltip(*cell) + tooltip(markAt(index).text());
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Horizontal) return section < columnCount() ? columnHeader(section, role) : QVariant();
  const auto row = rowAt(section);
  if (role == Qt::DisplayRole && row) return row->gap != nullptr ? "gap" : qt(document_.labelOf(row->record));
  return role == Qt::ToolTipRole ? tooltip(markAt(section).text()) : QVariant();
}

QString TableModel::shortTitle(int column) const {
  constexpr std::size_t kShortEnough = 14;
  const Bytes key = columns_[column].name;
  const bool isLong = columns_[column].kind == TableColumn::Kind::Feature && key.size() > kShortEnough;
  for (std::size_t slash = isLong ? key.rfind('/') : 0; slash != 0 && slash != Bytes::npos;
       slash = key.rfind('/', slash - 1)) {
    if (endings_.find(key.substr(slash))->second == 1) return "…" + shown(key.substr(slash), 200);
  }
  return headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
}

bool TableModel::holdsNumbers(int column) const {
  for (int line = 0; line < count_; ++line) {
    if (const auto cell = cellAt(index(line, column)); cell && cell->number) return true;
  }
  return false;
}

QVariant TableModel::columnHeader(int section, int role) const {
  const TableColumn& column = columns_[section];
  if (const auto& folded = columnLayout_.folded(); column.kind == TableColumn::Kind::Filler && !folded.empty()) {
    QStringList lines{"The same in every record. Click to show them."};
    for (const auto& [key, value] : folded) {
      if (lines.size() < 30) lines << shown(key, 100) + ": " + qt(value);
    }
    if (role == Qt::DisplayRole) return qt("+ " + counted(folded.size(), "constant column"));
    return role == Qt::ToolTipRole ? tooltip(lines.join('\n')) : QVariant();
  }
  const bool isOutput = column.kind == TableColumn::Kind::Output;
  const bool isComputed = column.kind == TableColumn::Kind::Computed;
  const QString name = column.kind == TableColumn::Kind::Content
                           ? "content"
                           : (isComputed && isColumnName(column.name) ? "@" : "") + shown(column.name, 200);
  if (role == Qt::DisplayRole) return name;
  const ComputedColumn* computed = isComputed ? findColumn(columnLayout_.computed(), column.name) : nullptr;
  if (role == Qt::ToolTipRole && computed != nullptr) return tooltip(name + ": " + shown(computed->meaning));
  const FindingMark mark =
      column.kind == TableColumn::Kind::Feature ? annotations_.findings.marks().ofFeature(column.name) : FindingMark();
  if (role == Qt::ToolTipRole) return tooltip(isOutput ? "The model's output " + name : name) + tooltip(mark.text());
  if (role == Qt::DecorationRole && mark) return severityIcon(mark.severity());
  if (role == Qt::TextAlignmentRole && holdsNumbers(section)) return (Qt::AlignRight | Qt::AlignVCenter).toInt();
  if (role == Qt::DecorationRole && isOutput) return icon("model");
  if (role == Qt::AccessibleTextRole && column.kind == TableColumn::Kind::Thumbnail) return "picture";
  return {};
}

}  // namespace rs
