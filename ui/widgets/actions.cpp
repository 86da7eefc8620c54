#include "ui/widgets/actions.h"

#include "ui/widgets/icons.h"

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

}  // namespace rs
