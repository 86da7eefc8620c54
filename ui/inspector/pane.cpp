#include "ui/inspector/pane.h"

#include <QAction>

#include "ui/document/strings.h"
#include "ui/widgets/labels.h"

namespace rs {

QToolBar* paneTools() {
  auto* tools = new QToolBar;
  tools->setIconSize({16, 16});
  return tools;
}

void addToolGap(QToolBar& tools) {
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  tools.addWidget(gap);
}

void addTool(QWidget& pane, QToolBar& tools, QAction* action) {
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  pane.addAction(action);
  tools.addAction(action);
  tools.widgetForAction(action)->setFocusPolicy(Qt::TabFocus);
}

QLabel* remarkLabel(const char* name) {
  QLabel* label = named(plainLabel(), name);
  label->setContentsMargins(8, 3, 8, 3);
  label->hide();
  return label;
}

void setRemark(QLabel& label, const QStringList& sentences) {
  label.setText(joinNonEmpty(sentences, " "));
  label.setVisible(!label.text().isEmpty());
}

QLabel* readoutLabel(const char* name) {
  auto* label = named(new ElidedLabel, name);
  label->setContentsMargins(8, 3, 8, 3);
  return label;
}

}  // namespace rs
