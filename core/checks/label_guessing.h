// Guesses from names which key is the label and which file is the label map. Stateless.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/dataset/file_list.h"

namespace rs {

/// The key to score a model against.
std::optional<std::string> likelyLabel(const std::vector<std::string>& keys);
/// The key that best says what a picture shows.
std::optional<std::string> likelyCaption(const std::vector<std::string>& keys);
/// The likeliest file in `folder` that reads as a label map.
std::optional<std::filesystem::path> labelMapBeside(const ListedFile& file, const std::stop_token& stop);

}  // namespace rs
