// One way to make an action, a button or a menu. UI thread only.
#pragma once

#include <QAction>
#include <QMenu>
#include <QPushButton>
#include <functional>
#include <string_view>

namespace rs {

/// `name` is how tests and the shortcut list find it. `iconName` may be empty.
QAction* makeAction(QObject* owner, const char* name, const QString& text, std::string_view iconName,
                    const QKeySequence& shortcut, std::function<void()> perform);
QAction* makeAction(QObject* owner, const char* name, const QString& text, std::function<void()> perform);
QPushButton* makeButton(const char* name, const QString& text, std::string_view iconName,
                        std::function<void()> perform);
/// Deletes itself when it closes.
QMenu* makePopupMenu(QWidget* parent, const char* name);

}  // namespace rs
