// An outline for Qt's tree view. A new one is merged into the old, so the view keeps its place. UI thread only.
#pragma once

#include <QAbstractItemModel>
#include <functional>
#include <memory>
#include <vector>

#include "ui/document/marks.h"
#include "ui/inspector/outline.h"

namespace rs {

class OutlineModel : public QAbstractItemModel {
 public:
  enum Column : std::uint8_t { kName, kType, kSize, kValue, kColumns };

  using QAbstractItemModel::QAbstractItemModel;

  void show(std::vector<Line> lines);
  /// `markOf` gives the findings about one feature of the record that is shown.
  void setMarker(std::function<FindingMark(std::string_view key)> markOf) { markOf_ = std::move(markOf); }
  /// Without its children, which are the index's.
  [[nodiscard]] const Line& lineAt(const QModelIndex& index) const { return nodeAt(index).line; }
  /// Parents come before their children.
  void forEachLine(const std::function<void(const QModelIndex&, const Line&)>& visit,
                   const QModelIndex& parent = {}) const;

  [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
  [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override { return kColumns; }
  [[nodiscard]] bool hasChildren(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Node {
    Line line;
    Node* parent = nullptr;
    int row = 0;
    std::vector<std::unique_ptr<Node>> children;
  };

  [[nodiscard]] const Node& nodeAt(const QModelIndex& index) const;
  void merge(Node& node, const QModelIndex& place, std::vector<Line> lines);
  static void adopt(Node& node, Line line);

  [[nodiscard]] FindingMark markAt(const QModelIndex& index) const;

  Node root_;
  std::function<FindingMark(std::string_view key)> markOf_;
};

}  // namespace rs
