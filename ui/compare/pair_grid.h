// Pairs of leaked records, as pictures or as their values. Only visible ones are read. UI thread only.
#pragma once

#include <QCache>
#include <QListView>
#include <QTimer>
#include <set>

#include "ui/compare/sides.h"

namespace rs {

class PairGrid : public QListView {
 public:
  PairGrid();

  void setCompared(ComparedPtr compared);

 private:
  struct PairSide {
    QImage picture;
    /// With no picture.
    QString text;
  };
  using PairSides = std::array<PairSide, 2>;
  class Model;
  class Painter;

  static PairSide halfOf(const Side& side, RecordReader& reader, std::uint64_t number,
                         const std::optional<std::string>& key, int size);
  /// Null until they have been read, which this asks for.
  const PairSides* sidesAt(int row);
  void readWanted();

  Model* model_;
  QCache<int, PairSides> cache_{600};
  std::set<int> wanted_;
  QTimer asking_;
  Job reading_;
};

}  // namespace rs
