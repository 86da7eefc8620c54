#include "core/checks/label_map.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/media/infer/key_words.h"
#include "core/proto/label_map.pb.h"
#include "core/proto/text_format.h"
#include "core/storage/address.h"

namespace rs {
namespace {

std::vector<std::string> meaningfulLines(const std::string& text) {
  std::vector<std::string> lines;
  for (const absl::string_view raw : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    const absl::string_view line = absl::StripAsciiWhitespace(raw);
    // A label may well be `#` or `##ing`.
    if (!line.empty() && !absl::StartsWith(line, "# ")) lines.emplace_back(line);
  }
  return lines;
}

bool startsAsLabelMap(std::vector<std::string> lines) {
  std::erase_if(lines, [](const std::string& line) { return line[0] == '#'; });
  if (lines.empty() || !lines[0].starts_with("item")) return false;
  std::string rest = lines[0].substr(4, lines[0].find('#') - 4) + (lines.size() > 1 ? lines[1] : "");
  absl::StripAsciiWhitespace(&rest);
  return rest.find_first_of("{:<") == 0;
}

Status addItems(const std::string& text, LabelMap& labels) {
  tf::LabelMap parsed;
  if (const Status read = parseTextFormat(text, parsed); !read) return read;
  for (const tf::LabelMapItem& item : parsed.item()) {
    if (!item.has_id()) return fail("the item {} has no id", quoteName(item.name()));
    labels.classes.emplace(item.id(), item.has_display_name() ? item.display_name() : item.name());
    if (item.has_name()) labels.names.insert(item.name());
    if (item.has_display_name()) labels.names.insert(item.display_name());
  }
  labels.hasIds = true;
  return {};
}

}  // namespace

Result<LabelMap> LabelMap::read(const Path& given, const std::stop_token& stop) {
  const Path path = publicName(given.native());
  const auto text = readTextAt(path, kMaxFileSize, stop);
  if (!text) return fail(text);
  const std::vector<std::string> lines = meaningfulLines(*text);
  if (lines.empty()) return fail("{} names no labels", path.string());
  const bool bracketed =
      (lines[0][0] == '{' && lines.back().back() == '}') || (lines[0][0] == '[' && lines.back().back() == ']');
  if (bracketed && text->find('"') != std::string::npos &&
      (lines[0][0] == '{' || lines[0] == "[" || lines[0].starts_with("[\"")))
    return fail("{} looks like JSON; labels are read from a label-map pbtxt, or one name a line", path.string());
  LabelMap labels{.path = path};
  if (startsAsLabelMap(lines)) {
    if (const Status added = addItems(*text, labels); !added)
      return fail("{}: {}", path.string(), added.error().message);
    return labels;
  }
  for (const std::string& line : lines) {
    labels.classes.emplace(labels.classes.size(), line);
    labels.names.insert(line);
  }
  return labels;
}

std::map<std::int64_t, std::string> LabelMap::classNames(bool forDetection) const {
  if (hasIds || !forDetection || classes.empty()) return classes;
  const std::string& first = classes.begin()->second;
  if (first == "???" || hasAnyWord(wordsOf(first), {"background", "unlabeled"})) return classes;
  std::map<std::int64_t, std::string> fromOne;
  for (const auto& [place, name] : classes) fromOne.emplace(place + 1, name);
  return fromOne;
}

bool namesLabel(std::string_view key) {
  Words words = wordsOf(key);
  if (hasAnyWord(words, {"num", "n", "is", "has", "mask", "segmentation"})) return false;
  if (words.size() > 1 && hasAnyWord({words.back()}, {"id", "ids", "idx", "index", "text", "name", "names", "xf"}))
    words.pop_back();
  return key == "y" || (!words.empty() && hasAnyWord({words.back()}, {"label", "labels", "class", "classes", "category",
                                                                      "target", "species"}));
}

bool isDetectionKey(std::string_view key) {
  return key.starts_with("image/object/");
}

}  // namespace rs
