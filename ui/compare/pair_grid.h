// Leaked records two by two, as pictures or as their values. Only those in sight are read. UI thread only.
#pragma once

#include <QCache>
#include <QListView>
#include <QTimer>
#include <set>

#include "ui/compare/sides.h"

namespace rs {

class PairGrid : public QListView {
  Q_OBJECT

 public:
  PairGrid();

  void setCompared(ComparedPtr compared);

 private:
  struct Half {
    QImage picture;
    /// With no picture.
    QString text;
  };
  using Halves = std::array<Half, 2>;
  class Model;
  class Painter;

  static Half halfOf(const Side& side, RecordReader& reader, std::uint64_t number,
                     const std::optional<std::string>& key, int size);
  /// Null until they have been read, which this asks for.
  const Halves* halvesAt(int row);
  void readWanted();

  Model* model_;
  QCache<int, Halves> cache_{600};
  std::set<int> wanted_;
  QTimer asking_;
  Job reading_;
};

}  // namespace rs
