// The parts that the tools' pages are built from. UI thread only.
#pragma once

#include <QBoxLayout>
#include <QPushButton>
#include <functional>
#include <string_view>

namespace rs {

/// `iconName` may be empty.
QPushButton* makeButton(const char* name, const QString& text, std::string_view iconName,
                        std::function<void()> perform);
/// A padded row in which `stretching` takes the spare space.
QWidget* toolRow(std::initializer_list<QWidget*> parts, const QWidget* stretching);
/// Stacks `parts` in `page` with no margins; `stretching` takes the spare space.
QWidget* stackIn(QWidget* page, std::initializer_list<QWidget*> parts, const QWidget* stretching);

}  // namespace rs
