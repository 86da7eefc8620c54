#include "core/tasks/checkers.h"

#include <chrono>

#include "core/base/output.h"

namespace rs {
namespace {

Status refuseOutput(const CheckRequest& request, const Dataset& dataset) {
  if (!request.output) return {};
  return refuseInput(dataset, *request.output).and_then([&] {
    return request.labels ? refuseOverwrite(std::array{request.labels->path}, *request.output) : Status();
  });
}

}  // namespace

Result<AccumulatorPtr> Checkers::prepare(const CheckRequest& request, const Selection& data) {
  if (const Status safe = refuseOutput(request, *data.dataset); !safe) return fail(safe);
  std::vector<AccumulatorPtr> all;
  if (request.model) {
    auto plan = request.model->planFor(data);
    if (!plan) return fail(plan);
    all.push_back(model.emplace(*data.dataset, std::move(*plan)).accumulator());
  }
  if (request.spec) all.push_back(spec.emplace(*data.dataset, *request.spec).accumulator());
  if (request.runsRules && !request.earlier.analysis)
    all.push_back(analyzer.emplace(*data.dataset, data.readings, request.labels).accumulator());
  if (all.empty()) return nullptr;
  return salts.empty() ? groupOf(std::move(all)) : keepingFilesApart(groupOf(std::move(all)), salts);
}

Result<Selection> Checkers::scan(const CheckRequest& request, const TaskContext& context) {
  // First, so that code which does not load is told of before a long scan.
  if (request.function) {
    context.progress("Starting Python", 0);
    if (const auto started = request.function->start(context.stop); !started) return fail(started);
  }
  const SelectOptions options{.verifyAgain = request.judgesFiles,
                              .judgesFiles = request.judgesFiles,
                              .needsReadings = request.runsRules || request.model};
  using Clock = std::chrono::steady_clock;
  Clock::time_point due = Clock::now() + std::chrono::milliseconds(300);
  const auto tellPartial = [&](const Selection& data) {
    const Clock::time_point start = Clock::now();
    if (!request.onPartial || !analyzer || start < due) return;
    request.onPartial(analyzer->partial(*data.dataset));
    due = Clock::now() + std::max<Clock::duration>(std::chrono::milliseconds(500), (Clock::now() - start) * 10);
  };
  const auto prepareFor = [&](const Selection& data) { return prepare(request, data); };
  auto data = selectAndScan(request.data, options, {"Checking", prepareFor, tellPartial}, context);
  // The checks may have been prepared from a few of the files.
  if (const Status safe = data ? refuseOutput(request, *data->dataset) : Status(); !safe) return fail(safe);
  return data;
}

}  // namespace rs
