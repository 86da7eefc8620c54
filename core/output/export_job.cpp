#include "core/output/export_job.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/checks/container_rules.h"
#include "core/checks/repeats.h"
#include "core/profile/describe.h"
#include "core/query/find.h"

namespace rs {
namespace {

bool condemnsRecords(const Finding& finding) {
  return finding.severity != Severity::Note && !finding.file;
}

Status addFaulty(RecordBitmap& leftOut, const Dataset& dataset, const ExportRequest& request,
                 const ScanOptions& options) {
  for (const Finding& finding : *request.withoutFindings) {
    if (!condemnsRecords(finding)) continue;
    if (finding.count <= finding.records.size()) {
      leftOut.add(finding.records.among(request.records));
      continue;
    }
    if (finding.filter.empty())
      return fail("too many records have the finding {} to list them all; export a part at a time",
                  quoteName(finding.rule));
    const auto all = Filter::parse(finding.filter).and_then([&](const Filter& filter) {
      return findRecords(dataset, filter, request.records, {options, request.readings});
    });
    if (!all) return fail("{}", all.error().message);
    leftOut.add(*all);
  }
  return {};
}

tl::unexpected<Error> allAreFaulty(const std::vector<Finding>& findings) {
  const Finding& widest = *std::ranges::max_element(findings, {}, [](const Finding& each) {
    return condemnsRecords(each) ? each.count.value_or(each.records.size()) : 0;
  });
  return fail("every record has a warning or an error, so there is none to write. {} Silence {} to keep its records",
              widest.message, quoteName(widest.rule));
}

void describe(ExportOutcome& outcome, const Dataset& dataset, const ExportRequest& request) {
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
  if (const std::vector<std::string> splits = splitsOf(dataset, request.records); splits.size() > 1)
    warnings.push_back(fmt::format("The splits {} are now merged.", listText(splits)));
}

}  // namespace

Result<ExportOutcome> runExport(const Dataset& dataset, const ExportRequest& request, const ScanOptions& options) {
  if (request.records.empty())
    return fail("there is no record to write, so {} was not touched", request.output.string());
  ExportOutcome outcome;
  RecordBitmap leftOut;
  if (request.withoutRepeats) {
    auto repeats = findRepeats(dataset, request.records, options);
    if (!repeats) return fail(repeats);
    leftOut = std::move(repeats->records);
    outcome.repeats = leftOut.size();
  }
  if (request.withoutFindings) {
    if (const Status added = addFaulty(leftOut, dataset, request, options); !added) return fail(added);
    outcome.faulty = leftOut.size() - outcome.repeats;
    if (leftOut.size() == request.records.size()) return allAreFaulty(*request.withoutFindings);
  }

  ScanOptions writing = options;
  writing.skipped = &leftOut;
  const auto written =
      request.format
          ? exportRecords(dataset, request.records, request.output, *request.format, writing)
          : exportPictures(dataset, request.records, request.output, request.readings, request.pictureKey, writing);
  if (!written) return fail(written);
  outcome.written = *written;
  describe(outcome, dataset, request);
  return outcome;
}

}  // namespace rs
