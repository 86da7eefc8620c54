// Datasets made record by record, and what a check says of them.
#pragma once

#include <functional>

#include "core/checks/analysis/analysis.h"
#include "core/dataset/open.h"
#include "core/media/infer/sampling.h"
#include "core/tasks/check.h"
#include "tests/core/media/samples.h"

namespace rs::test {

using Numbers = std::vector<std::uint64_t>;
using testing::IsEmpty;

/// "rule:feature" for each finding that is more than a note.
inline std::vector<std::string> alarmsOf(const Findings& findings) {
  std::vector<std::string> alarms;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::Note)
      alarms.push_back(ruleName(finding.rule) + ":" + finding.feature.value_or(""));
  }
  return alarms;
}

inline Numbers recordsOf(const Finding& finding) {
  return finding.records.first(SIZE_MAX);
}

/// Fails the test if there is none.
inline Finding findingOf(const Findings& findings, Rule rule) {
  const auto found = std::ranges::find(findings, rule, &Finding::rule);
  if (found != findings.end()) return *found;
  ADD_FAILURE() << "no " << ruleName(rule) << " among " << testing::PrintToString(alarmsOf(findings));
  return {};
}

class AnalysisTest : public testing::Test {
 protected:
  using Maker = std::function<Features(int record)>;

  Path writePayloads(const std::vector<std::string>& payloads) {
    return scratch.write(fmt::format("data{}", files_++), framed(payloads));
  }
  Path write(int count, const Maker& make) {
    std::vector<std::string> payloads;
    payloads.reserve(count);
    for (int record = 0; record < count; ++record) payloads.push_back(example(make(record)));
    return writePayloads(payloads);
  }

  static DatasetPtr open(const std::vector<std::string>& paths) { return openDataset(paths).value(); }
  static Analysis analysis(const std::vector<std::string>& paths, CheckRequest request = {}) {
    request.data.names = paths;
    return runCheck(request, {}).value().analysis;
  }

  static Analysis analysisWith(const std::vector<std::string>& paths, const ScanOptions& options) {
    const DatasetPtr dataset = open(paths);
    return analyzeRecords(*dataset, dataset->allRecords(), inferReadings(*dataset), options).value();
  }

  Findings check(int count, const Maker& make) { return analysis({write(count, make)}).findings; }

  Scratch scratch;

 private:
  int files_ = 0;
};

}  // namespace rs::test
