#include "core/tasks/tag.h"

#include <absl/strings/ascii.h>

#include "core/base/text.h"

namespace rs {

Result<TagOutcome> runTag(const TagRequest& request, const TaskContext& context) {
  const std::string name(absl::StripAsciiWhitespace(request.name));
  if (name.empty()) return fail("a tag needs a name");
  const auto data = selectRecords(request.data, {.needsReadings = false}, context);
  if (!data) return fail(data);
  if (data->records.size() > kMaxTaggedAtOnce)
    return fail("at most {} can be tagged at once; a filter describes more", counted(kMaxTaggedAtOnce, "record"));
  const auto records = fingerprintRecords(*data->dataset, data->records, context.scanning("Tagging"));
  if (!records) return fail(records);
  if (records->empty() && !data->records.empty())
    return fail("a damaged record has no content that a tag could follow");
  // As the file is now: another writer may have been at it.
  const auto before = Project::read(request.data.project->path);
  if (!before) return fail(before);
  struct Former {
    std::uint64_t fingerprint;
    std::string seen;
    std::optional<std::string> note;
  };
  std::vector<Former> former;
  for (const auto& [number, fingerprint] : *records) {
    const auto found = (*before)->tagged.find(fingerprint);
    const bool hasIt = found != (*before)->tagged.end() && found->second.tags.contains(name);
    former.push_back({fingerprint, seenAs(*data->dataset, number),
                      hasIt ? std::optional(found->second.tags.at(name)) : std::nullopt});
  }
  const bool adds = request.change == TagRequest::Change::Add ||
                    (request.change == TagRequest::Change::Toggle &&
                     std::ranges::any_of(former, [](const Former& each) { return !each.note; }));
  const auto edit = [&](ProjectEditor& editor) {
    if ((*before)->data.empty()) editor.setData(data->dataset->fileList().names);
    for (const Former& each : former)
      editor.setTag(each.fingerprint, each.seen, name,
                    adds ? std::optional(request.note.value_or(each.note.value_or(""))) : std::nullopt);
  };
  return Project::update((*before)->path, edit).map([&](const ProjectPtr& project) {
    return TagOutcome{project, records->size(), adds, [name, former](ProjectEditor& editor) {
                        for (const Former& each : former) editor.setTag(each.fingerprint, each.seen, name, each.note);
                      }};
  });
}

Result<std::vector<TagListing>> runListTags(const DataRequest& request, const TaskContext& context) {
  return selectRecords(request, {.needsReadings = false}, context).and_then([&](const Selection& data) {
    return listTags(*data.dataset, data.records, *request.project, context.scanning("Finding tags"));
  });
}

}  // namespace rs
