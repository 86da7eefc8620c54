#include "ui/widgets/key_box.h"

#include "ui/document/strings.h"

namespace rs {

QComboBox* compactBox(int letters) {
  auto* box = new QComboBox;
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(letters);
  return box;
}

void offerKeysIn(QComboBox& box, const QString& none, const std::vector<std::string>& keys,
                 const std::optional<std::string>& chosen) {
  box.clear();
  box.addItem(none);
  for (const std::string& key : keys) {
    box.addItem(shown(key, 80), QByteArray::fromStdString(key));
    if (key == chosen) box.setCurrentIndex(box.count() - 1);
  }
}

std::optional<std::string> keyChosenIn(const QComboBox& box) {
  return box.currentIndex() > 0 ? std::optional(box.currentData().toByteArray().toStdString()) : std::nullopt;
}

}  // namespace rs
