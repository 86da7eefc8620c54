// A table of ready-made text with a row for each feature, marked where it has a problem. UI thread only.
#pragma once

#include <QTreeView>
#include <optional>
#include <vector>

#include "core/checks/finding.h"

namespace rs {

struct FactRow {
  QStringList cells;
  std::optional<Severity> severity;
  /// Of little interest.
  bool muted = false;
  /// Whether the last cell is drawn as a link.
  bool linked = false;
};

class FactTable : public QTreeView {
 public:
  struct Column {
    QString title;
    /// Its part of the table's width, against that of the others.
    int weight = 1;
  };

  explicit FactTable(std::vector<Column> columns);

  void setRows(std::vector<FactRow> rows);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  class Model;

  Model* model_;
};

}  // namespace rs
