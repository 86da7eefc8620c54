#include "ui/widgets/tool_row.h"

#include "ui/widgets/icons.h"

namespace rs {

QPushButton* makeButton(const char* name, const QString& text, std::string_view iconName,
                        std::function<void()> perform) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  if (!iconName.empty()) button->setIcon(icon(iconName));
  QObject::connect(button, &QPushButton::clicked, button, std::move(perform));
  return button;
}

QWidget* toolRow(std::initializer_list<QWidget*> parts, const QWidget* stretching) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(10, 6, 8, 6);
  layout->setSpacing(6);
  for (QWidget* part : parts) layout->addWidget(part, part == stretching ? 1 : 0);
  return row;
}

QWidget* stackIn(QWidget* page, std::initializer_list<QWidget*> parts, const QWidget* stretching) {
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget* part : parts) layout->addWidget(part, part == stretching ? 1 : 0);
  return page;
}

}  // namespace rs
