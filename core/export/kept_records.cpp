#include "core/export/kept_records.h"

#include "core/base/text.h"
#include "core/diagnose/repeat_finder.h"
#include "core/query/find.h"

namespace rs {
namespace {

bool condemnsRecords(const Finding& finding) {
  return finding.severity != Severity::Note && !finding.file;
}

Result<RecordSet> withoutFindings(const Dataset& dataset, RecordSet records, std::span<const Finding> findings,
                                  const Readings& readings, const ScanOptions& options) {
  for (const Finding& finding : findings) {
    if (!condemnsRecords(finding)) continue;
    RecordSet named = finding.records;
    if (finding.count > named.size()) {
      if (finding.filter.empty())
        return fail("too many records have the finding {} to list them all; export a part at a time",
                    ticked(finding.rule));
      const auto all = Filter::parse(finding.filter).and_then([&](const Filter& filter) {
        return findRecords(dataset, filter, records, {options, readings});
      });
      if (!all) return fail("{}", all.error().message);
      named = *all;
    }
    records = records.without(named);
  }
  return records;
}

Result<RecordSet> withoutRepeats(const RecordSet& records, std::span<const Finding> findings) {
  const auto repeats = std::ranges::find(findings, "duplicate", &Finding::rule);
  if (repeats == findings.end()) return records;
  if (records.size() > RepeatFinder::kMostRemembered || repeats->count > repeats->records.size())
    return fail("there are too many records to find every repeat; export a part at a time");
  return records.without(repeats->records);
}

}  // namespace

Result<KeptRecords> keptRecords(const Dataset& dataset, const RecordSet& records, const Weeding& weeding) {
  const auto distinct = withoutRepeats(records, weeding.repeatsIn);
  if (!distinct) return fail(distinct);
  auto clean = withoutFindings(dataset, *distinct, weeding.faultsIn, weeding.readings, weeding.scan);
  if (!clean) return fail(clean);
  KeptRecords kept{.repeats = records.size() - distinct->size(), .faulty = distinct->size() - clean->size()};
  kept.records = std::move(*clean);
  if (kept.records.empty() && kept.faulty > 0) {
    const Finding& widest = *std::ranges::max_element(weeding.faultsIn, {}, [](const Finding& each) {
      return condemnsRecords(each) ? each.count.value_or(each.records.size()) : 0;
    });
    kept.whyNone = "every record has a warning or an error. " + widest.message;
  }
  return kept;
}

}  // namespace rs
