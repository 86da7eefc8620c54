#include "ui/inspector/pane.h"

#include <QAction>

#include "ui/widgets/labels.h"

namespace rs {

QVBoxLayout* paneLayout(QWidget* pane) {
  auto* layout = new QVBoxLayout(pane);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  return layout;
}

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
  QLabel* label = plainLabel();
  label->setObjectName(name);
  label->setContentsMargins(8, 3, 8, 3);
  label->hide();
  return label;
}

void setRemark(QLabel& label, QStringList sentences) {
  sentences.removeAll(QString());
  label.setText(sentences.join(' '));
  label.setVisible(!sentences.isEmpty());
}

QLabel* readoutLabel(const char* name) {
  auto* label = new ElidedLabel;
  label->setObjectName(name);
  label->setContentsMargins(8, 3, 8, 3);
  return label;
}

}  // namespace rs
