// One way to make an action. UI thread only.
#pragma once

#include <QAction>
#include <functional>
#include <string_view>

namespace rs {

/// `name` is how tests and the shortcut list find it. `iconName` may be empty.
QAction* makeAction(QObject* owner, const char* name, const QString& text, std::string_view iconName,
                    const QKeySequence& shortcut, std::function<void()> perform);

}  // namespace rs
