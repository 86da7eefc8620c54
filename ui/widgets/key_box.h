// A combo box that offers keys, or other names that may be any bytes, after one entry for none. UI thread only.
#pragma once

#include <QComboBox>
#include <optional>
#include <string>
#include <vector>

namespace rs {

/// Asks for the width of `letters`, however long its entries are.
QComboBox* compactBox(int letters);
void offerKeysIn(QComboBox& box, const QString& none, const std::vector<std::string>& keys,
                 const std::optional<std::string>& chosen);
std::optional<std::string> keyChosenIn(const QComboBox& box);

}  // namespace rs
