// The classes that labels may name, read from the user's file. A plain value, usable on any thread.
#pragma once

#include <map>
#include <set>
#include <stop_token>
#include <string>

#include "core/base/files.h"

namespace rs {

struct LabelMap {
  static constexpr std::uint64_t kMaxFileSize = 64 << 20;

  /// Reads an Object Detection label map, or one name a line, whichever the content is.
  static Result<LabelMap> read(const Path& given, const std::stop_token& stop = {});

  /// Lines are numbered from 0; for Object Detection data from 1, unless the first is the background.
  [[nodiscard]] std::map<std::int64_t, std::string> classNames(bool forDetection) const;

  Path path;
  /// By id or, if not `hasIds`, by place in the file.
  std::map<std::int64_t, std::string> classes;
  bool hasIds = false;
  /// Names and display names.
  std::set<std::string, std::less<>> names;
};

/// Whether the key's words say that it holds a class: `label`, `image/object/class/text`, `category_id`.
bool namesLabel(std::string_view key);
/// Whether it is among the Object Detection API's `image/object/` lists.
bool isDetectionKey(std::string_view key);

}  // namespace rs
