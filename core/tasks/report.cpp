#include "core/tasks/report.h"

#include "core/base/output.h"
#include "core/output/report.h"

namespace rs {

Result<CheckOutcome> runReport(CheckRequest request, const Path& output, const TaskContext& context) {
  request.output = output;
  auto checked = runWholeCheck(request, context);
  if (!checked) return checked;
  const Selection& data = checked->data;
  const ProjectPtr& project = request.data.project;
  const auto tags = project ? listTags(*data.dataset, data.records, *project, context.scanning("Finding tags"))
                            : std::vector<TagListing>();
  if (!tags) return fail(tags);
  const std::string page = reportPage(*data.dataset, data.records, checked->analysis, data.readings,
                                      checked->silenced + checked->accepted, *tags);
  if (context.stop.stop_requested()) return fail("stopped; nothing was written");
  return writeFile(output, page).map([&] { return std::move(*checked); });
}

}  // namespace rs
