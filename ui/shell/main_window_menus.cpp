#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

#include "ui/controls/record_copier.h"
#include "ui/export/exporting.h"
#include "ui/filter/filter_bar.h"
#include "ui/findings/analysis_actions.h"
#include "ui/findings/near_copy_search.h"
#include "ui/model/model_controls.h"
#include "ui/presentation/presentation.h"
#include "ui/review/review_actions.h"
#include "ui/shell/command_palette.h"
#include "ui/shell/describing.h"
#include "ui/shell/fetching.h"
#include "ui/shell/main_window.h"
#include "ui/shell/manual.h"
#include "ui/shell/shortcut_list.h"
#include "ui/shell/tools_panel.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

void addThemeChoices(QMenu& menu) {
  auto* group = new QActionGroup(&menu);
  for (const auto& [name, title, theme] :
       {std::tuple("system", "&System", Theme::System), std::tuple("light", "&Light", Theme::Light),
        std::tuple("dark", "&Dark", Theme::Dark)}) {
    QAction* action = makeAction(group, name, title, [stored = name, chosen = theme] {
      Settings().setValue("window/theme", stored);
      applyTheme(chosen);
    });
    action->setCheckable(true);
    action->setChecked(savedTheme() == theme);
    menu.addAction(action);
  }
}

}  // namespace

void MainWindow::buildMenus() {
  const auto add = [this](QMenu* menu, const char* name, const QString& text, std::string_view iconName,
                          const QKeySequence& keys, std::function<void()> perform) {
    QAction* action = makeAction(this, name, text, iconName, keys, std::move(perform));
    menu->addAction(action);
    return action;
  };
  QMenu* file = menuBar()->addMenu("&File");
  file->addActions({opening_->files, opening_->folder, opening_->pattern, openAddress_, opening_->recent->menuAction(),
                    opening_->sample});
  file->addSeparator();
  file->addActions({fetching_->readAll, fetching_->readHeads, fetching_->showCache});
  file->addSeparator();
  file->addActions({exporting_->records, exporting_->salvage, exporting_->report});
  file->addMenu("Save as a sca&n")->addActions({exporting_->scan, exporting_->scanWithFingerprints});
  file->addSeparator();
  analysisActions_->addToFileMenu(*file);
  describing_->addTo(*file);
  file->addSeparator();
  needDataset_ << add(file, "reload", "Re&load", "reload", Qt::Key_F5, [this] { workspace_.document.reload(); });
  needDataset_ << add(file, "close", "&Close", "", QKeySequence("Ctrl+W"), [this] { workspace_.document.close(); });
  file->addSeparator();
  add(file, "quit", "&Quit", "", QKeySequence("Ctrl+Q"), [this] { close(); });

  QMenu* go = menuBar()->addMenu("&Go");
  needDataset_ << add(go, "goToRecord", "&Go to record…", "", QKeySequence("Ctrl+G"), [this] { goTo_->setFocus(); });
  needDataset_ << add(go, "editFilter", "&Filter…", "filter", {}, [this] {
    filterBar_->setFocus();
    filterBar_->selectAll();
  });
  needDataset_.back()->setShortcuts({QKeySequence("Ctrl+F"), QKeySequence("Ctrl+L")});
  needDataset_ << add(go, "clearFilter", "&Clear the filter", "", Qt::Key_Escape,
                      [this] { filterBar_->clearFilter(); });
  back_ = add(go, "back", "&Back to the former list", "back", QKeySequence("Alt+Left"), [this] { goBack(); });
  back_->setIconText("Back");
  needDataset_ << add(go, "selectAll", "Select &all", "", QKeySequence::SelectAll,
                      [this] { workspace_.browsing.selectAll(); });
  go->addSeparator();
  analysisActions_->addToGoMenu(*go);

  buildViewMenu(*menuBar()->addMenu("&View"));

  QMenu* tools = menuBar()->addMenu("&Check");
  tools->addAction(tools_->explainError());
  tools->addActions(tools_->menuActions());
  needDataset_ << tools_->menuActions();
  tools->addAction(nearCopies_->action);
  RecordCopier::offerIn(*tools, *this);
  modelControls_->addTo(*menuBar()->addMenu("&Model"));
  review_->addTo(*menuBar()->addMenu("&Review"));
  QMenu* help = menuBar()->addMenu("&Help");
  add(help, "findCommand", "&Find a command…", "search", QKeySequence("Ctrl+K"), [this] { showCommandPalette(*this); });
  add(help, "manual", "&Manual", "", {}, [this] { showManual(*this); });
  add(help, "shortcuts", "&Keyboard shortcuts", "help", QKeySequence("Ctrl+/"), [this] { showShortcuts(*this); });
  add(help, "about", "&About", "", {}, [this] {
    QMessageBox::about(
        this, "About recordscope",
        "recordscope " + QApplication::applicationVersion() +
            "\nAn inspector for TFRecord files.\n\nFree software under the GNU GPL, version 3 or later.");
  });
}

void MainWindow::buildViewMenu(QMenu& menu) {
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    const QString name = tabs_->widget(tab)->property("view").toString();
    QAction* action = makeAction(this, qPrintable(name + "View"), tabs_->tabText(tab), "",
                                 QKeySequence(QString("Ctrl+%1").arg((tab + 1) % 10)),
                                 [this, name] { std::ignore = showView(name); });
    action->setEnabled(false);
    connect(pages_, &QStackedWidget::currentChanged, action,
            [this, action] { action->setEnabled(pages_->currentWidget() == splitter_); });
    menu.addAction(action);
  }
  menu.addSeparator();
  for (const char* name : {"addColumn", "chooseColumns"}) {
    needDataset_ << findChild<QAction*>(name);
    menu.addAction(needDataset_.back());
  }
  menu.addSeparator();
  menu.addActions(inspector_->actions());
  menu.addSeparator();
  needDataset_ << makeAction(this, "present", "Present on the &whole screen", "fit", Qt::Key_F11, [this] {
    delete presentation_;
    presentation_ =
        new Presentation(workspace_.document, workspace_.browsing, workspace_.current, workspace_.annotations, this);
    presentation_->addActions(review_->taggingActions());
    presentation_->showFullScreen();
  });
  menu.addAction(needDataset_.back());
  addThemeChoices(*menu.addMenu("&Theme"));
}

void MainWindow::buildToolBar() {
  QToolBar* bar = addToolBar("Tools");
  bar->setMovable(false);
  bar->setIconSize({18, 18});
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar->addActions({opening_->files, opening_->folder, opening_->recent->menuAction()});
  auto* recent = qobject_cast<QToolButton*>(bar->widgetForAction(opening_->recent->menuAction()));
  recent->setPopupMode(QToolButton::MenuButtonPopup);
  connect(recent, &QToolButton::clicked, recent, &QToolButton::showMenu);
  bar->addSeparator();
  bar->addAction(back_);
  filterBar_ = new FilterBar(workspace_.document, workspace_.browsing, workspace_.columns, workspace_.filtering);
  bar->addWidget(filterBar_);
  bar->addSeparator();
  goTo_->setObjectName("goTo");
  goTo_->setAccessibleName("Go to record");
  goTo_->setPlaceholderText("Go to #");
  goTo_->setToolTip("Go to a record by its number (Ctrl+G)");
  goTo_->setFixedWidth(fontMetrics().horizontalAdvance("000,000,000"));
  connect(goTo_, &QLineEdit::returnPressed, this, &MainWindow::goToTyped);
  bar->addWidget(goTo_);
  bar->addSeparator();
  bar->addActions({tools_->explainError(), tools_->copyCode(), exporting_->records});
  // The filter needs the room.
  for (QAction* action :
       {opening_->folder, opening_->recent->menuAction(), back_, tools_->copyCode(), exporting_->records})
    qobject_cast<QToolButton*>(bar->widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonIconOnly);
  bar->addSeparator();
  modelControls_->addTo(*bar);
}

}  // namespace rs
