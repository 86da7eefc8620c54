#include "ui/document/finding_records.h"

#include "ui/document/document.h"
#include "ui/document/strings.h"

namespace rs {

void goToFirstOf(const FindingPtr& finding, const FindingSet& set, const Document& document, Browsing& browsing) {
  if (finding->records.empty()) return;
  const auto records = carriedOver({.records = {finding, &finding->records}}, set.dataset, document.dataset()).records;
  if (const auto current = browsing.currentRecord(); current && records->contains(*current)) return;
  if (const auto row = browsing.rows().rowOf(records->ranges().front().begin)) browsing.choose(*row);
}

void listRecordsOf(const FindingPtr& finding, const FindingSet& set, const Document& document, Browsing& browsing) {
  const std::uint64_t count = finding->count.value_or(finding->records.size());
  const bool hasAll = set.complete && !finding->records.empty() && finding->records.size() >= count;
  // A filter would read all that a scan is there to spare.
  if (!hasAll && finding->filter && (!document.scan() || finding->records.empty()))
    return browsing.filterBy(finding->filter->text(), carriedOver(set.among, set.dataset, document.dataset()));

  std::string title = ruleName(finding->rule) + (finding->feature ? " in " + quoteName(*finding->feature) : "");
  if (!set.complete) {
    title += " (partial: those found so far)";
  } else if (!hasAll) {
    title += fmt::format(" (partial: there are {}, too many to keep)", grouped(count));
  }
  browsing.narrowTo(carriedOver({qt(title), {}, {finding, &finding->records}}, set.dataset, document.dataset()));
}

}  // namespace rs
