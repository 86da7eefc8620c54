#include "app/cli/surveying.h"

#include "app/cli/terminal.h"
#include "core/base/output.h"
#include "core/media/infer/sampling.h"

namespace rs {

void Surveying::addTo(Command& command) {
  command.option("--labels", "FILE", labels_, "A label-map pbtxt, or one name a line");
  verdict.addTo(command);
}

Status Surveying::readOptions() {
  if (!labels_) return verdict.readOptions();
  return LabelMap::read(*labels_).and_then([this](LabelMap labels) {
    options_.labels = std::move(labels);
    return verdict.readOptions();
  });
}

Status Surveying::refuseOutput(const Dataset& dataset, const Path& output) const {
  return refuseInput(dataset, output).and_then([&] {
    return labels_ ? refuseOverwrite(std::array{Path(*labels_)}, output) : Status();
  });
}

Result<Analysis> Surveying::run(const Dataset& dataset, const RecordSet& records) {
  ProgressLine line("Checking");
  options_.scan = line.scanOptions();
  options_.readings = inferReadings(dataset);
  return analyzeRecords(dataset, records, options_);
}

}  // namespace rs
