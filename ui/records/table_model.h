// The rows that are on screen, as a Qt model that slides over any number of them. UI thread only.
#pragma once

#include <QAbstractTableModel>
#include <cstdint>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "core/query/sort.h"
#include "ui/document/fwd.h"
#include "ui/document/marks.h"
#include "ui/document/previews.h"
#include "ui/document/thumbnail.h"

namespace rs {

struct TableColumn {
  /// `Content` stands in for the features of records that are not Examples. `Filler` takes the remaining space.
  enum class Kind : std::uint8_t { Thumbnail, Output, Computed, Feature, Content, Filler };

  Kind kind = Kind::Feature;
  std::string name;

  /// Only for those that can be filtered, sorted, hidden and moved.
  [[nodiscard]] std::optional<ColumnName> columnName() const {
    if (kind != Kind::Feature && kind != Kind::Computed) return std::nullopt;
    return ColumnName{name, kind == Kind::Computed};
  }
  auto operator<=>(const TableColumn&) const = default;
};

struct FeatureCell : Cell {
  /// What the cell shows most of: a value, a list, or bytes that are not text.
  SortKey::By naturalOrder = SortKey::By::Value;
};

struct RowCells {
  absl::flat_hash_map<std::string, FeatureCell> cells;
  /// Completes the sentence "The record …" for one that cannot be read.
  QString problem;
  /// What a record that is no Example holds.
  QString content;
  std::optional<RecordFacts> facts;
  std::optional<std::uint64_t> fingerprint;
  /// Of the user's columns. The value is there if there is only one.
  absl::flat_hash_map<std::string, std::pair<Cell, OwnedScalar>> computed;

  [[nodiscard]] std::size_t cost() const { return 256 + cells.size() * 256; }
};

class TableModel : public QAbstractTableModel {
 public:
  TableModel(Document& document, Browsing& browsing, ColumnLayout& columnLayout, Sorting& sorting,
             const Annotations& annotations);

  /// Shows `count` rows from `top`, or as many as there are.
  void slideTo(std::uint64_t top, int count, int thumbnailSide);
  [[nodiscard]] std::uint64_t top() const { return top_; }
  [[nodiscard]] const std::vector<TableColumn>& columns() const { return columns_; }

  /// A key less the start that it does not need to be told from the others: "…/xmin". Else the title as it is.
  [[nodiscard]] QString shortTitle(int column) const;
  [[nodiscard]] bool hasThumbnails() const {
    return !columns_.empty() && columns_[0].kind == TableColumn::Kind::Thumbnail;
  }
  /// Of very many columns, only those near these get their cells.
  void showColumns(int first, int last);
  [[nodiscard]] bool skipsColumns() const { return skipped_ != nullptr; }
  /// Nothing past the last row.
  [[nodiscard]] std::optional<Row> rowAt(int line) const;
  [[nodiscard]] std::optional<Cell> cellAt(const QModelIndex& index) const;
  [[nodiscard]] const Thumbnail* thumbnailAt(int line) const;
  /// The findings about a record, and about its feature in one column.
  [[nodiscard]] FindingMark markAt(int line) const;
  [[nodiscard]] FindingMark markAt(const QModelIndex& index) const;
  /// What is written across the whole line, for a gap or a record with no features to show. Else its text is empty.
  [[nodiscard]] Cell bannerAt(int line) const;
  /// Nothing unless the record is on screen or near it.
  [[nodiscard]] Scalar computedValue(std::string_view column, std::uint64_t record) const;
  /// Measures the cells on screen.
  [[nodiscard]] SortKey::By naturalOrderOf(const ColumnName& column) const;

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : count_; }
  [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  void setRowMaker();
  void arrangeColumns();
  void refresh();
  void noteKeys();
  [[nodiscard]] bool holdsNumbers(int column) const;
  [[nodiscard]] QVariant columnHeader(int section, int role) const;

  Document& document_;
  Browsing& browsing_;
  ColumnLayout& columnLayout_;
  const Annotations& annotations_;
  std::vector<TableColumn> columns_;
  /// How many keys end in each way, from a slash on.
  std::map<std::string, int, std::less<>> endings_;
  std::uint64_t top_ = 0;
  int count_ = 0;
  int thumbnailSide_ = 0;
  /// The keys whose cells are not made, and the columns that they lie outside.
  std::shared_ptr<const absl::flat_hash_set<std::string>> skipped_;
  Range madeColumns_;
  /// At first, so that a maker is set.
  bool computesColumns_ = true;
  Previews<RowCells> rows_;
  Previews<Thumbnail> thumbnails_;
};

}  // namespace rs
