// Rows, columns and splitters, each written as the list of its parts. UI thread only.
#pragma once

#include <QBoxLayout>
#include <QSplitter>
#include <functional>

namespace rs {

/// Empty space that grows.
struct Spring {
  int factor = 0;
};

/// Empty space of a fixed size.
struct Gap {
  int pixels = 0;
};

/// An entry of a row or a column. Spare space is shared in proportion to `stretch`.
struct BoxItem {
  BoxItem(QWidget* widget, int stretch = 0, Qt::Alignment alignment = {})
      : addTo([=](QBoxLayout& box) { box.addWidget(widget, stretch, alignment); }) {}
  BoxItem(QLayout* layout, int stretch = 0) : addTo([=](QBoxLayout& box) { box.addLayout(layout, stretch); }) {}
  BoxItem(Spring space) : addTo([=](QBoxLayout& box) { box.addStretch(space.factor); }) {}
  BoxItem(Gap space) : addTo([=](QBoxLayout& box) { box.addSpacing(space.pixels); }) {}

  std::function<void(QBoxLayout&)> addTo;
};

/// These leave the choice to the style.
inline constexpr QMargins kStyleMargins(-1, -1, -1, -1);
inline constexpr int kStyleSpacing = -1;

QBoxLayout* hbox(std::initializer_list<BoxItem> items, QMargins margins = {}, int spacing = 0);
QBoxLayout* vbox(std::initializer_list<BoxItem> items, QMargins margins = {}, int spacing = 0);
QWidget* widgetOf(QLayout* layout);
/// A padded row of controls.
QWidget* toolRow(std::initializer_list<BoxItem> items);
/// Fills and returns `splitter`. Neither pane can be collapsed, and `sizes` are relative.
QSplitter* splitIn(QSplitter* splitter, QWidget* first, QWidget* second, const QList<int>& sizes);

}  // namespace rs
