#include "ui/shell/tab_order.h"

#include <algorithm>

namespace rs {
namespace {

/// Rows from the top, each from the left.
QList<QWidget*> childrenAsRead(const QWidget& parent) {
  QList<QWidget*> children = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  children.removeIf([](const QWidget* each) { return each->isWindow() || !each->isVisible(); });
  std::ranges::stable_sort(children, {}, &QWidget::y);
  for (auto row = children.begin(); row != children.end();) {
    const int middle = (*row)->geometry().center().y();
    const auto end =
        std::find_if(row + 1, children.end(), [middle](const QWidget* each) { return each->y() > middle; });
    std::ranges::stable_sort(row, end, {}, &QWidget::x);
    row = end;
  }
  return children;
}

void gatherTabStops(const QWidget& parent, QList<QWidget*>& stops) {
  for (QWidget* child : childrenAsRead(parent)) {
    const bool takesTab = (child->focusPolicy() & Qt::TabFocus) != 0 && child->focusProxy() == nullptr;
    if (child == parent.window()->focusWidget() || (takesTab && child->isEnabled())) stops << child;
    gatherTabStops(*child, stops);
  }
}

}  // namespace

bool focusNeighbour(QWidget& window, bool next) {
  QList<QWidget*> stops;
  gatherTabStops(window, stops);
  if (stops.empty()) return false;
  if (!next) std::ranges::reverse(stops);
  stops[(stops.indexOf(window.focusWidget()) + 1) % stops.size()]->setFocus(next ? Qt::TabFocusReason
                                                                                 : Qt::BacktabFocusReason);
  return true;
}

}  // namespace rs
