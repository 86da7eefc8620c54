// A table of figures that sorts by any column, and whose rows lead somewhere. UI thread only.
#pragma once

#include <QTreeView>
#include <optional>

#include "core/query/scalar.h"

namespace rs {

struct FigureCell {
  QString text;
  /// For a number: it is aligned and sorted as one, and `exact` is on hover and in a copy.
  std::optional<double> number;
  QString exact;

  static FigureCell ofCount(std::uint64_t count);
  static FigureCell ofNumber(const Scalar& value);
  /// As a percentage.
  static FigureCell ofShare(const std::optional<double>& share);
};

/// A line from `low` to `high`, a box over a part of it, and a mark.
struct Spread {
  double low = 0;
  double boxLow = 0;
  double mark = 0;
  double boxHigh = 0;
  double high = 0;
  QString meaning;
};

struct FigureRow {
  std::vector<FigureCell> cells;
  /// Drawn in a last column, on one scale for all rows.
  std::optional<Spread> spread;
};

/// Ctrl+C copies all of it, with exact values.
class FigureTable : public QTreeView {
  Q_OBJECT

 public:
  FigureTable();

  void setRows(QStringList titles, std::vector<FigureRow> rows);

 signals:
  /// A click or Enter. `row` is its place among those that were set.
  void chosen(std::size_t row);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  class Model;
  class SpreadDelegate;

  Model* model_;
};

}  // namespace rs
