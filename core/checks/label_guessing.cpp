#include "core/checks/label_guessing.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <absl/strings/ascii.h>
#include <fnmatch.h>

#include "core/checks/label_map.h"
#include "core/dataset/places.h"

namespace rs {

std::optional<std::string> likelyLabel(const std::vector<std::string>& keys) {
  for (const std::string word : {"label", "labels", "target", "class", "class_id", "y"}) {
    for (const std::string& key : keys) {
      const std::string name = absl::AsciiStrToLower(key);
      const bool endsSo = name.ends_with("/" + word) || (word.size() > 1 && name.ends_with("_" + word));
      if (name == word || (endsSo && name.find("object/") == std::string::npos)) return key;
    }
  }
  const auto key =
      std::ranges::find_if(keys, [](const std::string& each) { return namesLabel(each) && !isDetectionKey(each); });
  return key != keys.end() ? std::optional(*key) : std::nullopt;
}

std::optional<std::string> likelyCaption(const std::vector<std::string>& keys) {
  for (const std::string_view ending : {"class/text", "label", "labels", "class", "category", "filename", "name"}) {
    const auto key = std::ranges::find_if(keys, [&](const std::string& each) { return each.ends_with(ending); });
    if (key != keys.end()) return *key;
  }
  const auto key = std::ranges::find_if(keys, namesLabel);
  return key != keys.end() ? std::optional(*key) : std::nullopt;
}

std::optional<Path> labelMapBeside(const ListedFile& file, const std::stop_token& stop) {
  if (!file.hasNeighbours()) return std::nullopt;
  constexpr std::array kLikeliestFirst{"*label*map*.pbtxt", "*label*map*.txt", "*label*.pbtxt",
                                       "*labels.txt",       "class*.txt",      "*.names"};
  std::set<std::tuple<std::size_t, std::size_t, Path>> candidates;
  for (const Path& entry : file.fileSystem->list(file.path.parent_path(), stop).value_or(std::vector<Path>())) {
    const std::string name = entry.filename();
    const auto* pattern = std::ranges::find_if(
        kLikeliestFirst, [&](const char* each) { return fnmatch(each, name.c_str(), FNM_CASEFOLD | FNM_PERIOD) == 0; });
    if (pattern != kLikeliestFirst.end() && isFile(*file.fileSystem, entry, stop))
      candidates.emplace(pattern - kLikeliestFirst.begin(), name.size(), entry);
  }
  for (const auto& [rank, length, path] : candidates) {
    if (!stop.stop_requested() && LabelMap::read(path, stop)) return path;
  }
  return std::nullopt;
}

}  // namespace rs
