#include "app/cli/model_options.h"

#include <algorithm>

#include <absl/strings/numbers.h>

#include "app/cli/terminal.h"
#include "core/base/text.h"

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

Result<ModelRequest> ModelOptions::open() const {
  const auto chosen = choices();
  if (!chosen) return fail(chosen);
  auto model = Model::open(path);
  if (!model) return fail(model);
  model->opLibraries.assign(opLibraries.begin(), opLibraries.end());
  model->allowWrites = allowWrites;
  // A model with no signature is refused by whatever needs one.
  if (const auto narrowed = model->narrowed(signature, fetches, chosen->inputs());
      !narrowed && !model->signatures.empty())
    return fail(narrowed);
  return ModelRequest{std::move(*model), *chosen};
}

Result<std::optional<ModelRequest>> ModelOptions::openIfNamed() const {
  if (!path.empty()) return open();
  if (choices() == RunChoices() && opLibraries.empty()) return std::nullopt;
  return fail("--signature, --bind, --feed, --fetch, --pixel-range and --op-library need --model");
}

Result<PredictRequest> ModelOptions::request(const Inputs& inputs) const {
  const auto model = open();
  if (!model) return fail(model);
  const auto tellIfAlone = [](const RunPlan& plan, std::uint64_t records) {
    // Below this, running records one at a time is not worth a word.
    constexpr std::uint64_t kManyRecords = 1000;
    if (const std::string why = plan.whyAlone(); !why.empty() && records >= kManyRecords)
      printNote(fmt::format("records run one at a time, because {}; --batch N overrides that", why));
  };
  return inputs.request().map(
      [&](const DataRequest& data) { return PredictRequest{.data = data, .model = *model, .onPlanned = tellIfAlone}; });
}

Exit exitFor(const PredictOutcome& outcome) {
  if (outcome.rejected > 0)
    printWarning(
        fmt::format("no prediction for {} of {}", grouped(outcome.rejected), counted(outcome.records, "record")));
  return outcome.rejected > 0 || outcome.lostRecords ? Exit::Faults : Exit::Fine;
}

}  // namespace rs
