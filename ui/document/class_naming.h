// The names that a label map gives to class ids. Immutable and cheap to copy, so usable on any thread.
#pragma once

#include <QString>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "core/example/feature.h"

namespace rs {

struct LabelMap;

class ClassNaming {
 public:
  using Names = std::map<std::int64_t, std::string>;

  /// An empty map.
  ClassNaming() = default;
  /// In Object Detection data the map is of the objects' classes, and not of any that the whole picture has.
  ClassNaming(const LabelMap& labels, bool forDetection);

  [[nodiscard]] const Names& names() const { return *names_; }
  /// Empty unless the key holds classes and the map has this one.
  [[nodiscard]] QString nameOf(std::string_view key, std::int64_t id) const;
  /// "cat, dog, 7": the first values, each by its name if it has one. Empty if none has.
  [[nodiscard]] QString namesIn(const Feature& feature) const;

 private:
  [[nodiscard]] bool covers(std::string_view key) const;

  std::shared_ptr<const Names> names_ = std::make_shared<Names>();
  bool forDetection_ = false;
};

}  // namespace rs
