#include "app/cli/model_options.h"

#include <algorithm>

#include <absl/strings/numbers.h>

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/checks/container_rules.h"
#include "core/media/infer/sampling.h"
#include "core/model/run/library.h"

namespace rs {
namespace {

Status readPairs(std::string_view form, std::span<const std::string> typed, std::map<std::string, std::string>& pairs) {
  for (const std::string& pair : typed) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) return fail("{} has no =; write {}", quoteName(pair), form);
    pairs[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return {};
}

}  // namespace

Error withAdvice(Error error) {
  if (error.remedy == Remedy::LoadOps) error.message += ", with --op-library FILE";
  if (error.remedy == Remedy::RunAlone) error.message += ". Use --batch 1";
  return error;
}

void ModelOptions::addTo(Command& command, Need need) {
  command.option("--model", "PATH", path, "A SavedModel, a folder of its versions, or a TF1 checkpoint", need);
  command.option("--signature", "NAME", signature, "The signature to use; by default serving_default");
  addTensorsTo(command);
  command.option("--pixel-range", "LOW,HIGH", pixelRange, "Map pixel values from 0…255 to this range");
  command.option("--op-library", "FILE", opLibraries, "Load custom ops from this shared library");
}

void ModelOptions::addTensorsTo(Command& command) {
  command.option("--bind", "INPUT=KEY", binds, "Feed a feature to an input; @record is the serialized record");
  command.option("--feed", "INPUT=JSON", feeds, "Feed a constant to an input");
  command.option("--fetch", "TENSOR", fetches, "An output, or any tensor of the graph; may be repeated");
}

void ModelOptions::addRunningTo(Command& command) {
  addTo(command, Need::Required);
  command.option("--batch", "N", batch, "Run N records a call, even if that changes their outputs");
  command.flag("--allow-writes", allowWrites, "Run the model even if it writes or deletes files");
}

Result<RunChoices> ModelOptions::choices() const {
  RunChoices made{signature, fetches};
  if (const Status read = readPairs("--bind INPUT=KEY", binds, made.features); !read) return fail(read);
  if (const Status read = readPairs("--feed INPUT=JSON", feeds, made.constants); !read) return fail(read);
  if (batch && (!absl::SimpleAtoi(*batch, &made.batch) || made.batch == 0 || made.batch > RunChoices::kMaxBatch))
    return fail("--batch is a number of records from 1 to {}, not {}", grouped(RunChoices::kMaxBatch),
                quoteName(*batch));
  if (!pixelRange) return made;
  const auto range = PixelRange::parse(*pixelRange);
  if (!range) return fail("--pixel-range: {}", range.error().message);
  made.pixelRange = *range;
  return made;
}

Result<Model> ModelOptions::open() const {
  const auto chosen = choices();
  if (!chosen) return fail(chosen);
  auto model = Model::open(path);
  if (!model) return model;
  model->opLibraries.assign(opLibraries.begin(), opLibraries.end());
  model->allowWrites = allowWrites;
  if (const auto narrowed = model->narrowed(signature, fetches, chosen->inputs()); !narrowed) return fail(narrowed);
  return model;
}

Result<std::optional<Model>> ModelOptions::openIfNamed() const {
  if (!path.empty()) return open();
  if (choices() == RunChoices() && opLibraries.empty()) return std::nullopt;
  return fail("--signature, --bind, --feed, --fetch, --pixel-range and --op-library need --model");
}

Result<RunPlan> ModelOptions::plan(const Model& model, const Dataset& dataset) const {
  return choices().and_then(
      [&](const RunChoices& chosen) { return planRun(model, chosen, dataset, inferReadings(dataset)); });
}

Status requireReady(const Model& model, const RunPlan& plan) {
  if (const Status allowed = model.permits(plan.signature.effects.writes); !allowed)
    return fail("{}. If you trust it, pass --allow-writes", allowed.error().message);
  const Status ready = plan.ready();
  if (ready) return {};
  if (Status loaded = findTensorFlow() ? Predictor().load(model) : Status(); !loaded)
    return loaded.map_error(withAdvice);
  return fail("{}. Use {}", ready.error().message,
              plan.signature.outputs.empty() ? "--fetch TENSOR" : "--bind INPUT=KEY or --feed INPUT=JSON");
}

Result<ModelRun> ModelRun::prepare(const ModelOptions& options, const Inputs& inputs) {
  const auto model = options.open();
  if (!model) return fail(model);
  const auto chosen = inputs.openChosen();
  if (!chosen) return fail(chosen);
  const auto plan = options.plan(*model, *chosen->dataset);
  if (!plan) return fail(plan);
  if (const Status ready = requireReady(*model, *plan); !ready) return fail(ready);
  return ModelRun{
      chosen->dataset, {.model = *model, .records = chosen->records, .plan = *plan}, inputs.records.has_value()};
}

Result<std::uint64_t> ModelRun::run(const std::function<Status(std::vector<Prediction>)>& take, bool showProgress,
                                    const std::stop_token& stop) const {
  // Below this, running records one at a time is not worth a word.
  constexpr std::uint64_t kManyRecords = 1000;
  if (const Status settled = request.plan.pixelsSettled(); !settled)
    return fail("{}. Use --pixel-range 0,255, 0,1 or -1,1; `recordscope evaluate` finds which from the labels",
                settled.error().message);
  if (const std::string why = request.plan.whyAlone(); !why.empty() && request.records.size() >= kManyRecords)
    printNote(fmt::format("records run one at a time, because {}; --batch N overrides that", why));
  ProgressLine progress("Predicting");
  std::stop_source end;
  const std::stop_callback passOn(stop, [&] { end.request_stop(); });
  Status taken;
  std::uint64_t done = 0;
  std::uint64_t failed = 0;
  const auto sink = [&](std::vector<Prediction> batch) {
    done += batch.size();
    failed += std::ranges::count_if(batch, [](const Prediction& each) { return each.error.has_value(); });
    if (taken) taken = take(std::move(batch));
    if (!taken) end.request_stop();
    if (showProgress) progress.show(static_cast<double>(done) / static_cast<double>(request.records.size()));
  };
  const Status ran = predictor->run(*dataset, request, sink, end.get_token());
  if (!taken) return fail(taken);
  return ran.map([&] { return failed; }).map_error(withAdvice);
}

Exit ModelRun::exitFor(std::uint64_t failed) const {
  if (failed > 0) {
    printWarning(fmt::format("no prediction for {} of {}", grouped(failed), counted(request.records.size(), "record")));
    return Exit::Faults;
  }
  // Records lost to a gap or a cut have no number, so no prediction tells of them.
  const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
  return !listedRecords && std::ranges::any_of(containerFindings(*dataset), isError) ? Exit::Faults : Exit::Fine;
}

}  // namespace rs
