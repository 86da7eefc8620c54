#include "core/tasks/export.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/checks/analysis/repeats.h"
#include "core/checks/files/container_rules.h"
#include "core/profile/describe.h"
#include "core/query/find.h"

namespace rs {
namespace {

bool condemnsRecords(const Finding& finding) {
  return finding.severity != Severity::Note && !finding.file;
}

Status addFaulty(RecordBitmap& leftOut, const Selection& data, const Findings& findings, const ScanOptions& options) {
  for (const Finding& finding : findings) {
    if (!condemnsRecords(finding)) continue;
    const auto all = allRecordsOf(finding, *data.dataset, data.records, data.querying(options));
    if (!all) return fail(all);
    leftOut.add(*all);
  }
  return {};
}

tl::unexpected<Error> allAreFaulty(const std::vector<Finding>& findings) {
  const Finding& widest = *std::ranges::max_element(findings, {}, [](const Finding& each) {
    return condemnsRecords(each) ? each.count.value_or(each.records.size()) : 0;
  });
  return fail("every record has a warning or an error, so there is none to write. {} Silence {} to keep its records",
              widest.message, quoteName(ruleName(widest.rule)));
}

Status leaveOutFaulty(RecordBitmap& leftOut, const Selection& data, const ExportRequest& request,
                      const TaskContext& context) {
  CheckRequest check = *request.withoutFindings;
  if (!check.data.dataset) check.data = data.request();
  check.listed = UINT64_MAX;
  check.output = request.output;
  const auto checked = runWholeCheck(check, context);
  if (!checked) return fail(checked);
  const Findings& findings = checked->analysis.findings;
  if (Status added = addFaulty(leftOut, data, findings, context.scanning("Checking")); !added) return added;
  return leftOut.size() == data.records.size() ? allAreFaulty(findings) : Status();
}

void describe(ExportOutcome& outcome, const Selection& data, const ExportRequest& request) {
  const Dataset& dataset = *data.dataset;
  const Exported& written = outcome.written;
  outcome.summary = fmt::format(
      "Wrote {} to {}.", request.format ? counted(written.records, "record") : counted(written.pictures, "picture"),
      printable(request.output.string()));
  if (request.withoutRepeats) outcome.summary += fmt::format(" Left out {}.", counted(outcome.repeats, "repeat"));
  if (request.withoutFindings) outcome.summary += fmt::format(" Left out {} with findings.", grouped(outcome.faulty));

  std::vector<std::string>& warnings = outcome.warnings;
  if (written.skipped > 0)
    warnings.push_back(fmt::format("Left out {} damaged{}.",
                                   counted(written.skipped, "record that is", "records that are"),
                                   request.format == ExportFormat::Csv ? " or no Example" : ""));
  if (written.undecodable > 0)
    warnings.push_back(fmt::format("Left out {} that cannot be decoded.", counted(written.undecodable, "picture")));
  if (const std::vector<std::string> losses = lossesOf(dataset, written.skipped); !losses.empty())
    warnings.push_back(fmt::format("Part of the input could not be read: {}.", listText(losses)));
  outcome.complete = warnings.empty();
  if (written.failures > 0) warnings.push_back(noValueText(written.failures, "a column") + '.');
  if (const std::vector<std::string> splits = splitsOf(dataset, data.records); splits.size() > 1)
    warnings.push_back(fmt::format("The splits {} are now merged.", listText(splits)));
}

}  // namespace

Result<ExportOutcome> runExport(const ExportRequest& request, const TaskContext& context) {
  // A copy should not rest on a cached index. Only a few listed records are not worth reading everything for.
  const auto data = selectRecords(request.data,
                                  {.verifyAgain = !request.data.records,
                                   .needsReadings = request.withoutFindings || !request.format,
                                   .expressions = request.columns},
                                  context);
  if (!data) return fail(data);
  const auto& [dataset, records, readings] = std::tie(data->dataset, data->records, data->readings);
  if (const Status safe = refuseInput(*dataset, request.output); !safe) return fail(safe);
  if (records.empty()) return fail("there is no record to write, so {} was not touched", request.output.string());
  const auto columns = resolveColumns(*dataset, request.columns, data->querying({context.stop}));
  if (!columns) return fail(columns);
  ExportOutcome outcome;
  RecordBitmap leftOut;
  if (request.withoutRepeats) {
    auto repeats = findRepeats(*dataset, records, context.scanning("Finding repeats"));
    if (!repeats) return fail(repeats);
    leftOut = std::move(repeats->records);
    outcome.repeats = leftOut.size();
  }
  if (request.withoutFindings) {
    if (const Status added = leaveOutFaulty(leftOut, *data, request, context); !added) return fail(added);
    outcome.faulty = leftOut.size() - outcome.repeats;
  }
  ScanOptions writing = context.scanning("Exporting");
  writing.skipped = &leftOut;
  const auto written =
      request.format
          ? exportRecords(*dataset, records, request.output, *request.format, data->querying(writing), *columns)
          : exportPictures(*dataset, records, request.output, readings, request.pictureKey, writing);
  if (!written) return fail(written);
  outcome.written = *written;
  describe(outcome, *data, request);
  return outcome;
}

}  // namespace rs
