#include "ui/widgets/layouts.h"

namespace rs {
namespace {

QBoxLayout* filledBox(QBoxLayout* box, std::initializer_list<BoxItem> items, QMargins margins, int spacing) {
  box->setContentsMargins(margins);
  box->setSpacing(spacing);
  for (const BoxItem& item : items) item.addTo(*box);
  return box;
}

}  // namespace

QBoxLayout* hbox(std::initializer_list<BoxItem> items, QMargins margins, int spacing) {
  return filledBox(new QHBoxLayout, items, margins, spacing);
}

QBoxLayout* vbox(std::initializer_list<BoxItem> items, QMargins margins, int spacing) {
  return filledBox(new QVBoxLayout, items, margins, spacing);
}

QWidget* widgetOf(QLayout* layout) {
  auto* widget = new QWidget;
  widget->setLayout(layout);
  return widget;
}

QWidget* toolRow(std::initializer_list<BoxItem> items) {
  return widgetOf(hbox(items, {10, 6, 8, 6}, 6));
}

QSplitter* splitIn(QSplitter* splitter, QWidget* first, QWidget* second, const QList<int>& sizes) {
  splitter->addWidget(first);
  splitter->addWidget(second);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes(sizes);
  return splitter;
}

}  // namespace rs
