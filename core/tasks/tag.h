// Tags records in a project, and lists its tags.
#pragma once

#include "core/project/tags.h"
#include "core/tasks/selection.h"

namespace rs {

struct TagRequest {
  DataRequest data;
  std::string name;
  /// `Toggle` removes the tag if every record has it.
  enum class Change : std::uint8_t { Add, Remove, Toggle } change = Change::Add;
  /// With none, a tag that is there keeps its note.
  std::optional<std::string> note;
};

struct TagOutcome {
  ProjectPtr project;
  std::uint64_t records = 0;
  bool added = true;
  /// Takes it back.
  Project::Edit undo;
};

/// These need `data.project`.
Result<TagOutcome> runTag(const TagRequest& request, const TaskContext& context);
Result<std::vector<TagListing>> runListTags(const DataRequest& request, const TaskContext& context);

}  // namespace rs
