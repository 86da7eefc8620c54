#include "ui/shell/command_palette.h"

#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QPointer>
#include <QPushButton>
#include <QTreeWidget>

#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

class CommandPalette final : public QDialog {
 public:
  explicit CommandPalette(QMainWindow& window) : QDialog(&window) {
    named(this, "commandPalette");
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Find a command");
    search_->setPlaceholderText("Type what you want to do");
    list_->setColumnCount(3);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (QAction* menu : window.menuBar()->actions()) offer(menu, "");
    // And those of the panes that are in sight.
    for (QWidget* pane : window.centralWidget()->findChildren<QWidget*>()) {
      if (!pane->isVisible()) continue;
      for (QAction* action : pane->actions()) offer(action, "");
      if (auto* button = qobject_cast<QPushButton*>(pane); button != nullptr && button->isEnabled())
        add(button->text(), "", "", [pressed = QPointer(button)] {
          if (pressed) pressed->click();
        });
    }
    setLayout(vbox({search_, {list_, 1}, none_}, kStyleMargins, kStyleSpacing));
    resize(620, 420);
    connect(search_, &QLineEdit::textChanged, this, &CommandPalette::narrow);
    connect(search_, &QLineEdit::returnPressed, this, &CommandPalette::perform);
    connect(list_, &QTreeWidget::itemClicked, this, &CommandPalette::perform);
    narrow();
  }

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) return QDialog::keyPressEvent(event);
    QTreeWidgetItem* now = list_->currentItem();
    QTreeWidgetItem* next = event->key() == Qt::Key_Up ? list_->itemAbove(now) : list_->itemBelow(now);
    if (next != nullptr) list_->setCurrentItem(next);
  }

 private:
  void offer(QAction* action, const QString& place) {
    if (!action->isVisible() || !action->isEnabled() || action->objectName() == "findCommand" || seen_.contains(action))
      return;
    seen_ << action;
    if (const QMenu* menu = action->menu()) {
      for (QAction* inner : menu->actions()) offer(inner, (place.isEmpty() ? "" : place + " > ") + action->iconText());
    } else {
      add(action->text(), place, action->shortcut().toString(QKeySequence::NativeText), [kept = QPointer(action)] {
        if (kept) kept->trigger();
      });
    }
  }

  void add(QString text, const QString& place, const QString& keys, std::function<void()> command) {
    if (text.isEmpty()) return;
    auto* item = new QTreeWidgetItem(list_, {text.remove('&').trimmed(), place, keys});
    for (const int column : {1, 2}) item->setForeground(column, mutedColour());
    commands_.push_back(std::move(command));
  }

  void narrow() {
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    list_->setCurrentItem(nullptr);
    for (int row = 0; row < list_->topLevelItemCount(); ++row) {
      QTreeWidgetItem* item = list_->topLevelItem(row);
      const QString text = item->text(0) + ' ' + item->text(1);
      item->setHidden(
          !std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); }));
      if (!item->isHidden() && list_->currentItem() == nullptr) list_->setCurrentItem(item);
    }
    none_->setVisible(list_->currentItem() == nullptr);
  }

  void perform() {
    const int row = list_->currentIndex().row();
    if (row < 0) return;
    // Once the window has the focus again.
    QMetaObject::invokeMethod(parent(), std::function(commands_[row]), Qt::QueuedConnection);
    accept();
  }

  QLineEdit* search_ = named(new QLineEdit, "commandSearch", "Find a command");
  QTreeWidget* list_ = named(new QTreeWidget, "commands", "Commands");
  QLabel* none_ = mutedLabel("No command that applies now has those words. Help > Manual has a page for each task.");
  std::vector<std::function<void()>> commands_;
  QSet<QAction*> seen_;
};

}  // namespace

void showCommandPalette(QMainWindow& window) {
  (new CommandPalette(window))->open();
}

}  // namespace rs
