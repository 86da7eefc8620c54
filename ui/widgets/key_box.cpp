#include "ui/widgets/key_box.h"

#include <algorithm>

#include "core/checks/label_map.h"
#include "ui/document/strings.h"

namespace rs {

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

std::optional<std::string> likelyCaption(const std::vector<std::string>& keys) {
  for (const std::string_view ending : {"class/text", "label", "labels", "class", "category", "filename", "name"}) {
    const auto key = std::ranges::find_if(keys, [&](const std::string& each) { return each.ends_with(ending); });
    if (key != keys.end()) return *key;
  }
  const auto key = std::ranges::find_if(keys, namesLabel);
  return key != keys.end() ? std::optional(*key) : std::nullopt;
}

}  // namespace rs
