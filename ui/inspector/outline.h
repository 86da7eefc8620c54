// A record as a tree of lines. Only what is open is made, so a list of any length costs a screenful. Stateless; walks
// whole lists, so not for the UI thread.
#pragma once

#include <QString>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ui/document/class_naming.h"
#include "ui/document/current_record.h"

namespace rs {

/// What a line stands for. It points into the record. With nothing set, it is the record as a whole.
struct Target {
  /// Unset for the fields of a record that is no Example.
  std::optional<std::string> key;
  /// Null for an absent key and for a feature list as a whole.
  const Feature* feature = nullptr;
  /// Set for a feature list and for each of its steps.
  const FeatureList* list = nullptr;
  /// One value of the feature.
  std::optional<std::size_t> index;
  /// The content of a protobuf's field.
  std::optional<Bytes> field;
  /// Holds that content where it had to be unwrapped from the record's bytes.
  std::shared_ptr<const std::string> unwrapped;
  /// Its value, if the field is a number.
  std::optional<std::string> number;
};

struct Line {
  /// The same from record to record. A line's starts with its parent's, unless that is a heading.
  std::string path;
  QString name;
  QString type;
  Cell cell{.emptiness = Emptiness::NotEmpty};
  /// All its bytes in the record, tags included; and those of its values, if they lie in one run.
  Bytes span;
  Bytes content;
  std::optional<std::size_t> size;
  Target target;
  bool expandable = false;
  bool open = false;
  std::vector<Line> children;
};

struct OutlineRequest {
  /// The dataset's. Those that the record lacks are listed as absent.
  std::vector<std::string> keys;
  /// By path: the lines that the user has opened or closed.
  std::map<std::string, bool> opened;
  /// Expands the tree to the smallest line that holds these bytes of the record.
  Bytes reveal;
  ClassNaming naming;
  /// Its line is made even among very many.
  std::optional<std::string> chosenKey;
};

struct Outline {
  std::vector<Line> lines;
  /// The path of the line that `reveal` led to.
  std::optional<std::string> revealed;
};

/// More values, steps or fields than this are gathered into ranges, and more ranges into wider ones.
inline constexpr std::size_t kMaxLinesInRange = 100;
inline constexpr std::size_t kMaxFeaturesInPlace = 500;

Outline outlineOf(const LoadedRecord& record, const OutlineRequest& request);
/// The bytes of a step or a value of a key, to reveal; empty if the record has none such.
Bytes bytesAt(const LoadedRecord& record, std::string_view key, const ValuePlace& place);

/// Whether `inner` is a part of the very bytes that `outer` views.
bool liesWithin(Bytes inner, Bytes outer);

/// The exact value of a line, to copy: numbers with commas between them, text as it is, and other bytes in hex.
QString valueAsText(const Line& line);
QString hexText(Bytes bytes);

}  // namespace rs
