#include "ui/document/model_memory.h"

#include <sstream>

#include "core/model/metrics/saved_results.h"
#include "core/storage/address.h"
#include "ui/document/document.h"
#include "ui/document/model_session.h"

namespace rs {
namespace {

/// Each entry is a name and a value.
using ChoiceList = std::vector<std::string>;

ChoiceList listOfChoices(const Model& model, const RunChoices& choices, const ScoringChoice& scoring) {
  ChoiceList list;
  const auto add = [&](const std::string& name, const std::string& value) { list.insert(list.end(), {name, value}); };
  add("path", std::filesystem::absolute(model.origin()));
  add("signature", choices.signature);
  add("batch", std::to_string(choices.batch));
  add("output", scoring.output);
  for (const std::string& fetch : choices.fetches) add("fetch", fetch);
  for (const auto& [input, key] : choices.features) add("bind " + input, key);
  for (const auto& [input, value] : choices.constants) add("feed " + input, value);
  if (choices.pixelRange) add("pixels", fmt::format("{} {}", choices.pixelRange->low, choices.pixelRange->high));
  if (scoring.label) add("label", *scoring.label);
  if (scoring.task) add("task", scoring.task == Task::Classes ? "classes" : "regression");
  if (scoring.threshold) add("threshold", fmt::format("{}", *scoring.threshold));
  return list;
}

void takeChoice(const std::string& name, const std::string& value, RunChoices& choices, ScoringChoice& scoring) {
  if (name == "signature") choices.signature = value;
  if (name == "batch") choices.batch = std::strtoull(value.c_str(), nullptr, 10);
  if (name == "fetch") choices.fetches.push_back(value);
  if (name.starts_with("bind ")) choices.features[name.substr(5)] = value;
  if (name.starts_with("feed ")) choices.constants[name.substr(5)] = value;
  if (PixelRange range; name == "pixels" && std::istringstream(value) >> range.low >> range.high)
    choices.pixelRange = range;
  if (name == "output") scoring.output = value;
  if (name == "label") scoring.label = value;
  if (name == "task") scoring.task = value == "classes" ? Task::Classes : Task::Regression;
  if (name == "threshold") scoring.threshold = std::strtod(value.c_str(), nullptr);
}

}  // namespace

ModelMemory::ModelMemory(Document& document, ModelSession& model) : document_(document), model_(model) {
  connect(&document, &Document::stateChanged, this, [this] {
    // After whoever opens the data has had the chance to choose a model.
    if (document_.state() == Document::State::Indexing)
      QMetaObject::invokeMethod(this, &ModelMemory::recall, Qt::QueuedConnection);
    loadPredictions();
  });
  connect(&document, &Document::closing, this, &ModelMemory::remember);
  connect(&document, &Document::reset, &loading_, &Job::cancel);
  connect(&model, &ModelSession::planChanged, this, &ModelMemory::loadPredictions);
  connect(&model, &ModelSession::runChanged, this, [this] {
    if (std::exchange(wasRunning_, model_.running()) && !wasRunning_) savePredictions();
  });
}

void ModelMemory::recall() {
  const ChoiceList list = document_.project().recalled("model");
  std::error_code ignored;
  awaitsPlan_ = list.size() >= 2 && std::filesystem::exists(list[1], ignored);
  if (!awaitsPlan_ || model_.isReading() ||
      (model_.model() && std::filesystem::absolute(model_.model()->origin()) != list[1]))
    return;
  RunChoices choices;
  ScoringChoice scoring;
  for (std::size_t at = 0; at + 1 < list.size(); at += 2) takeChoice(list[at], list[at + 1], choices, scoring);
  model_.choose(list[1], choices, scoring);
}

void ModelMemory::remember() {
  const auto& model = model_.model();
  if (model && !model_.isReading() && document_.sampled() && !isAddress(model->origin().native()))
    document_.project().remember("model", listOfChoices(*model, model_.choices(), model_.scoringChoice()));
}

void ModelMemory::loadPredictions() {
  const auto plan = model_.currentPlan();
  if (!awaitsPlan_ || !plan || model_.isReading() || document_.state() != Document::State::Open ||
      !document_.fullySampled())
    return;
  awaitsPlan_ = false;
  loading_.start([this, plan, dataset = document_.dataset(), model = model_.model(), choices = model_.choices(),
                  scoring = model_.scoringChoice(), generation = model_.generation()](const Job::Context& job) {
    job.post([this, generation,
              results = loadResults(*dataset, stampOf(*dataset, *model, choices, *plan, scoring), scoring)] {
      if (results && generation == model_.generation()) model_.adoptResults(results);
    });
  });
}

void ModelMemory::savePredictions() {
  const auto plan = model_.plan();
  if (!plan || !model_.hasResults() || !model_.results()->keepsAllOutputs() || !document_.dataset()->complete()) return;
  remember();
  saving_.start([plan, dataset = document_.dataset(), model = model_.model(), choices = model_.choices(),
                 results = model_.results()](const Job::Context&) {
    std::ignore = saveResults(*dataset, stampOf(*dataset, *model, choices, *plan, results->scoringChoice()), *results);
  });
}

}  // namespace rs
