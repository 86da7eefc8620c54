#include "ui/widgets/actions.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"

namespace rs {

QAction* makeAction(QObject* owner, const char* name, const QString& text, std::string_view iconName,
                    const QKeySequence& shortcut, std::function<void()> perform) {
  auto* action = new QAction(text, owner);
  action->setObjectName(name);
  if (!iconName.empty()) action->setIcon(icon(iconName));
  action->setShortcut(shortcut);
  if (!shortcut.isEmpty())
    action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), shortcut.toString(QKeySequence::NativeText)));
  QObject::connect(action, &QAction::triggered, owner, [perform = std::move(perform)] { perform(); });
  return action;
}

QAction* makeAction(QObject* owner, const char* name, const QString& text, std::function<void()> perform) {
  return makeAction(owner, name, text, "", {}, std::move(perform));
}

QPushButton* makeButton(const char* name, const QString& text, std::string_view iconName,
                        std::function<void()> perform) {
  auto* button = named(new QPushButton(text), name);
  if (!iconName.empty()) button->setIcon(icon(iconName));
  QObject::connect(button, &QPushButton::clicked, button, std::move(perform));
  return button;
}

QMenu* makePopupMenu(QWidget* parent, const char* name) {
  auto* menu = named(new QMenu(parent), name);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  return menu;
}

}  // namespace rs
