#include "app/cli/inputs.h"

#include <chrono>

#include <absl/strings/match.h>

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/checks/container_rules.h"
#include "core/dataset/open.h"
#include "core/media/infer/sampling.h"
#include "core/query/find.h"

namespace rs {
namespace {

Result<DatasetPtr> openWithProgress(std::span<const std::string> paths, OpenOptions options,
                                    std::uint64_t lastNeeded = UINT64_MAX) {
  // A dataset that indexes faster than this is finished anyway: that fills the cache and tells of all its damage.
  const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  ProgressLine line("Indexing");
  std::stop_source enough;
  options.stop = enough.get_token();
  options.onProgress = [&](const DatasetPtr& partial) {
    line.show(partial->progress());
    if (lastNeeded < partial->recordCount() && std::chrono::steady_clock::now() > patience) enough.request_stop();
  };
  return openDataset(paths, options);
}

void warnOfDamage(const Dataset& dataset) {
  constexpr std::size_t kListedWarnings = 5;
  std::size_t count = 0;
  for (const Finding& finding : containerFindings(dataset)) {
    if (finding.severity != Severity::Note && count++ < kListedWarnings) printWarning(finding.message);
  }
  if (count > kListedWarnings) {
    printWarning(fmt::format("and {} more; `recordscope check` lists them", grouped(count - kListedWarnings)));
  }
}

Result<DatasetPtr> vetted(const DatasetPtr& dataset) {
  if (const Status usable = requireRecordFiles(*dataset); !usable) return fail(usable);
  warnOfDamage(*dataset);
  return dataset;
}

Result<RecordSet> listedRecords(const Dataset& dataset, const std::string& list) {
  auto listed = RecordSet::parse(list);
  if (!listed) return fail("--records: {}", listed.error().message);
  if (const Status exists = dataset.requireRecord(listed->ranges().back().end - 1); !exists) return fail(exists);
  return listed;
}

}  // namespace

void Inputs::addTo(Command& command, Need need) {
  command.positionals("PATH", paths, "Files, folders, quoted globs or name@N; together they are one dataset", need);
  command.flag("--json", json, "Print JSON");
}

void Inputs::addSelectionTo(Command& command) {
  command.option("--records", "LIST", records, "Only these records, such as 0,5-9");
  command.option("--where", "EXPR", where, "Only records that match, such as 'label == 7 and len(tokens) > 128'");
}

Result<DatasetPtr> Inputs::open(std::uint64_t lastNeeded) const {
  return openWithProgress(paths, {}, lastNeeded).and_then(vetted);
}

Result<DatasetPtr> Inputs::openToCheck() const {
  return openWithProgress(paths, {.verifyAgain = true, .scanFollows = true});
}

Result<RecordSet> Inputs::chosenRecords(const Dataset& dataset) const {
  auto chosen = records ? listedRecords(dataset, *records) : dataset.allRecords();
  if (!chosen || !where) return chosen;
  return Filter::parse(*where)
      .and_then([&](const Filter& filter) {
        ProgressLine line("Filtering");
        return findRecords(dataset, filter, *chosen,
                           {line.scanOptions(), filter.needsReadings() ? inferReadings(dataset) : Readings()});
      })
      .map_error([&](const FilterError& error) { return Error{"--where: " + error.pointingInto(*where).message}; });
}

Result<Chosen> Inputs::openChosen(bool verifyAgain) const {
  // A slip in the filter should not wait for a long indexing.
  if (const auto filter = where ? std::optional(Filter::parse(*where)) : std::nullopt; filter && !*filter)
    return fail("--where: {}", filter->error().pointingInto(*where).message);
  const auto dataset = openWithProgress(paths, {.verifyAgain = verifyAgain, .scanFollows = !records}).and_then(vetted);
  if (!dataset) return fail(dataset);
  return chosenRecords(**dataset).map([&](RecordSet chosen) { return Chosen{*dataset, std::move(chosen)}; });
}

Status refuseToReplaceWithPng(const std::string& path) {
  std::error_code ignored;
  if (absl::EndsWithIgnoreCase(path, ".png") || !std::filesystem::exists(path, ignored)) return {};
  return fail("{} exists and is not named .png, so it is not written over", path);
}

}  // namespace rs
