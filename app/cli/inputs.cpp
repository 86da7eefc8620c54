#include "app/cli/inputs.h"

#include <chrono>

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/dataset/open.h"
#include "core/diagnose/container_rules.h"

namespace rs {
namespace {

Result<DatasetPtr> openWithProgress(std::span<const std::string> paths, std::uint64_t lastNeeded, bool verifyAgain) {
  // A dataset that indexes faster than this is finished anyway: that fills the cache and tells of all its damage.
  const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  ProgressLine line("Indexing");
  std::stop_source enough;
  const auto onProgress = [&](const DatasetPtr& partial) {
    line.show(partial->progress());
    if (lastNeeded < partial->recordCount() && std::chrono::steady_clock::now() > patience) enough.request_stop();
  };
  return openDataset(paths, {enough.get_token(), onProgress, verifyAgain});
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

}  // namespace

void Inputs::addTo(Command& command, Need need) {
  command.positionals("PATH", paths, "Files, folders, quoted globs or name@N; together they are one dataset", need);
  command.flag("--json", json, "Print JSON");
}

void Inputs::addSelectionTo(Command& command) {
  command.option("--records", "LIST", records, "Only these records, such as 0,5-9");
}

Result<DatasetPtr> Inputs::open(std::uint64_t lastNeeded) const {
  auto dataset = openWithProgress(paths, lastNeeded, false);
  if (!dataset) return dataset;
  if (const Status usable = requireRecordFiles(**dataset); !usable) return fail(usable);
  warnOfDamage(**dataset);
  return dataset;
}

Result<DatasetPtr> Inputs::openToCheck() const {
  return openWithProgress(paths, UINT64_MAX, true);
}

Result<RecordSet> Inputs::chosenRecords(const Dataset& dataset) const {
  if (!records) return dataset.allRecords();
  auto chosen = RecordSet::parse(*records);
  if (!chosen) return fail("--records: {}", chosen.error().message);
  if (const Status exists = dataset.requireRecord(chosen->ranges().back().end - 1); !exists) return fail(exists);
  return chosen;
}

}  // namespace rs
