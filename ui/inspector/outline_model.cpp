#include "ui/inspector/outline_model.h"

#include <QApplication>
#include <array>

#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace rs {

void OutlineModel::show(std::vector<Line> lines) {
  // Whether a line can be opened may change while its rows do not, and the view looks again only at a new layout.
  merge(root_, {}, std::move(lines));
  emit layoutAboutToBeChanged();
  emit layoutChanged();
}

void OutlineModel::merge(Node& node, const QModelIndex& place, std::vector<Line> lines) {
  const int before = static_cast<int>(node.children.size());
  const int after = static_cast<int>(lines.size());
  int kept = 0;
  for (; kept < std::min(before, after) && node.children[kept]->line.path == lines[kept].path; ++kept) {
    Node& child = *node.children[kept];
    std::vector<Line> below = std::exchange(lines[kept].children, {});
    child.line = std::move(lines[kept]);
    merge(child, index(kept, 0, place), std::move(below));
  }
  if (kept < before) {
    beginRemoveRows(place, kept, before - 1);
    node.children.resize(kept);
    endRemoveRows();
  }
  if (kept < after) {
    beginInsertRows(place, kept, after - 1);
    for (int row = kept; row < after; ++row) adopt(node, std::move(lines[row]));
    endInsertRows();
  }
}

void OutlineModel::adopt(Node& node, Line line) {
  std::vector<Line> below = std::exchange(line.children, {});
  const int row = static_cast<int>(node.children.size());
  Node& child = *node.children.emplace_back(std::make_unique<Node>(Node{std::move(line), &node, row}));
  for (Line& each : below) adopt(child, std::move(each));
}

void OutlineModel::forEachLine(const std::function<void(const QModelIndex&, const Line&)>& visit,
                               const QModelIndex& parent) const {
  for (const auto& child : nodeAt(parent).children) {
    const QModelIndex place = createIndex(child->row, 0, child.get());
    visit(place, child->line);
    forEachLine(visit, place);
  }
}

const OutlineModel::Node& OutlineModel::nodeAt(const QModelIndex& index) const {
  return index.isValid() ? *static_cast<const Node*>(index.constInternalPointer()) : root_;
}

QModelIndex OutlineModel::index(int row, int column, const QModelIndex& parent) const {
  return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).children[row].get()) : QModelIndex();
}

QModelIndex OutlineModel::parent(const QModelIndex& child) const {
  const Node* above = nodeAt(child).parent;
  return above == nullptr || above == &root_ ? QModelIndex() : createIndex(above->row, 0, above);
}

int OutlineModel::rowCount(const QModelIndex& parent) const {
  return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent).children.size());
}

bool OutlineModel::hasChildren(const QModelIndex& parent) const {
  return parent.column() <= 0 && (lineAt(parent).expandable || rowCount(parent) > 0);
}

/// Only the feature's own line is marked, as a finding does not say which of its values is at fault.
FindingMark OutlineModel::markAt(const QModelIndex& index) const {
  const std::optional<std::string>& key = lineAt(index).target.key;
  return markOf_ && key && !lineAt(index.parent()).target.key ? markOf_(*key) : FindingMark();
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const {
  const Line& line = lineAt(index);
  const int column = index.column();
  switch (role) {
    case Qt::DisplayRole:
      if (column == kSize) return line.size ? qt(roughSize(*line.size)) : QString();
      return column == kName ? line.name : column == kType ? line.type : line.cell.text;
    case Qt::ToolTipRole:
      if (column == kSize) return line.size ? qt(counted(*line.size, "byte")) : QString();
      return (column == kValue ? cellTooltip(line.cell) : tooltip(column == kName ? line.name : line.type)) +
             tooltip(markAt(index).text());
    case Qt::BackgroundRole:
      if (const FindingMark mark = markAt(index)) return tinted(severityColour(mark.severity()));
      return {};
    case Qt::ForegroundRole:
      if (column == kValue) return cellColour(line.cell);
      return column != kName || line.cell.emptiness == Emptiness::Absent ? mutedColour() : QVariant();
    case Qt::FontRole: return column == kValue ? cellFont(line.cell, QApplication::font()) : QVariant();
    case Qt::DecorationRole:
      if (const FindingMark mark = column == kValue ? markAt(index) : FindingMark())
        return severityIcon(mark.severity());
      return column == kValue && !line.cell.problem.isEmpty() ? severityIcon(Severity::Error) : QVariant();
    case Qt::TextAlignmentRole: return (Qt::AlignVCenter | (column == kSize ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    default: return {};
  }
}

QVariant OutlineModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
  constexpr std::array kTitles{"Feature", "Type", "Size  ", "Value"};
  if (role == Qt::TextAlignmentRole)
    return (Qt::AlignVCenter | (section == kSize ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  return role == Qt::DisplayRole ? kTitles.at(section) : QVariant();
}

}  // namespace rs
