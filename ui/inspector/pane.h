// What the inspector's panes have in common: their rows of tools and their notes. UI thread only.
#pragma once

#include <QLabel>
#include <QToolBar>

namespace rs {

QToolBar* paneTools();
/// Takes up the space between the tools on the left and those on the right.
void addToolGap(QToolBar& tools);
/// The shortcut works while the focus is in `pane`.
void addTool(QWidget& pane, QToolBar& tools, QAction* action);

/// A wrapped remark, which `setRemark` hides while it is empty.
QLabel* remarkLabel(const char* name);
void setRemark(QLabel& label, const QStringList& sentences);
/// One line under a view, for what is at the cursor.
QLabel* readoutLabel(const char* name);

}  // namespace rs
