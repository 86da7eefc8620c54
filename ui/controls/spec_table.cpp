#include "ui/controls/spec_table.h"

#include <map>
#include <numeric>
#include <set>

#include "ui/document/current_record.h"
#include "ui/document/finding_records.h"
#include "ui/document/strings.h"

namespace rs {

SpecTable::Content SpecTable::contentOf(DatasetPtr dataset, DryRun run) {
  Content content{std::move(dataset), std::make_shared<const DryRun>(std::move(run))};
  std::map<std::string_view, Severity> severities;
  std::set<std::optional<std::string_view>> unjudged;
  for (const Finding& finding : content.run->findings) {
    if (finding.rule == Rule::NotJudged) unjudged.emplace(finding.feature);

    if (finding.feature) severities.emplace(*finding.feature, finding.severity);
  }
  const std::vector<SpecRow>& rows = content.run->rows;
  const auto severityOf = [&](std::size_t place) {
    const auto found = severities.find(rows[place].key);
    return found == severities.end() ? std::nullopt : std::optional(found->second);
  };
  content.places.resize(rows.size());
  std::iota(content.places.begin(), content.places.end(), 0);
  std::ranges::stable_sort(content.places, std::greater(), severityOf);
  for (const std::size_t place : content.places) {
    const SpecRow& row = rows[place];
    const bool asked = !row.wanted.empty();
    std::string failing = unjudged.contains(row.key) || unjudged.contains(std::nullopt) ? "not fully judged" : "none";
    if (!asked) failing.clear();
    if (row.count > 0) failing = counted(row.count, "record");
    content.rows.push_back({{shown(row.key, 200), asked ? qt(row.wanted) : "not asked for", qt(row.found), qt(failing)},
                            severityOf(place),
                            !asked,
                            row.count > 0});
  }
  return content;
}

SpecTable::SpecTable(Document& document, Browsing& browsing, CurrentRecord& current)
    : FactTable({{"Feature", 28}, {"Wanted", 28}, {"Found", 28}, {"Fails on", 16}}),
      document_(document),
      browsing_(browsing),
      current_(current) {
  setTextElideMode(Qt::ElideMiddle);
  setAccessibleName("Wanted beside found");
  connect(this, &QTreeView::clicked, this, &SpecTable::listRecords);
  connect(this, &QTreeView::activated, this, &SpecTable::listRecords);
}

void SpecTable::setContent(Content content) {
  setRows(std::exchange(content.rows, {}));
  content_ = std::move(content);
}

void SpecTable::listRecords(const QModelIndex& index) {
  const SpecRow& row = content_.run->rows[content_.places[index.row()]];
  current_.setKey(row.key);
  // A click may both click and activate; by the second, the list has taken this table's place.
  if (row.count == 0 || !isVisible()) return;
  const auto finding = std::make_shared<const Finding>(
      Finding{.rule = Rule::SpecMismatch, .feature = row.key, .count = row.count, .records = row.records});
  listRecordsOf(finding, {.dataset = content_.dataset, .complete = content_.run->complete}, document_, browsing_);
}

}  // namespace rs
