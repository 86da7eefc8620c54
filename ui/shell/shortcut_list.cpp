#include "ui/shell/shortcut_list.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QMenu>
#include <QMenuBar>
#include <QSet>
#include <QTreeWidget>

#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

void showShortcuts(QMainWindow& window) {
  auto* list = named(new QTreeWidget, "shortcutList", "Keyboard shortcuts");
  list->setHeaderLabels({"Does", "Keys"});
  QSet<QString> listed;
  const auto addGroup = [&](const QString& title, const QList<QAction*>& actions) {
    auto group = std::make_unique<QTreeWidgetItem>(QStringList{title});
    for (const QAction* action : actions) {
      QStringList keys;
      for (const QKeySequence& each : action->shortcuts()) keys << each.toString(QKeySequence::NativeText);
      const QStringList row{action->text().remove('&').remove("…"), keys.join("  or  ")};
      if (keys.isEmpty() || listed.contains(row.join('\n'))) continue;
      listed.insert(row.join('\n'));
      group->addChild(new QTreeWidgetItem(row));
    }
    group->setFont(0, boldFont());
    if (group->childCount() > 0) list->addTopLevelItem(group.release());
  };
  for (const QAction* menu : window.menuBar()->actions()) addGroup(menu->iconText(), menu->menu()->actions());
  addGroup("In the pane that has the focus", window.findChildren<QAction*>());
  list->expandAll();
  list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);

  auto* dialog = new QDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Keyboard shortcuts");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  dialog->setLayout(vbox({list, buttons}, kStyleMargins, kStyleSpacing));
  dialog->resize(540, 620);
  dialog->show();
}

}  // namespace rs
