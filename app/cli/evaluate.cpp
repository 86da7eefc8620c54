#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/evaluate/evaluator.h"

namespace rs {
namespace {

struct EvaluateOptions {
  Inputs inputs;
  ModelOptions model;
  std::string label;
  std::string output;
  std::string task;
};

/// Holds back the first predictions until there are enough to tell how to score them.
class Evaluation {
 public:
  Evaluation(std::string output, std::optional<Task> task) : output_(std::move(output)), task_(task) {}

  Status take(std::vector<Prediction> batch) {
    constexpr std::size_t kEnough = 100;
    for (Prediction& prediction : batch) {
      if (evaluator_) {
        evaluator_->add(prediction);
      } else if (prediction.error) {
        ++rejectedEarly_;
      } else {
        first_.push_back(std::move(prediction));
      }
    }
    return !evaluator_ && first_.size() >= kEnough ? settle() : Status();
  }

  Result<Evaluator> finish() {
    const Status settled = evaluator_ ? Status() : settle();
    if (!evaluator_) return fail(settled);
    return std::move(*evaluator_);
  }

 private:
  Status settle() {
    return Scoring::choose(first_, output_, task_).map([&](const Scoring& scoring) {
      Evaluator& evaluator = evaluator_.emplace(scoring);
      for (const Prediction& prediction : first_) evaluator.add(prediction);
      for (std::uint64_t i = 0; i < rejectedEarly_; ++i) evaluator.add({.error = ""});
    });
  }

  std::string output_;
  std::optional<Task> task_;
  std::vector<Prediction> first_;
  std::uint64_t rejectedEarly_ = 0;
  std::optional<Evaluator> evaluator_;
};

void printConfusion(const Evaluator& evaluator) {
  constexpr std::size_t kMostShown = 30;
  constexpr std::size_t kLongestName = 10;
  const std::size_t count = evaluator.classCount();
  if (count > kMostShown) return print(fmt::format("--json has the confusion matrix of {} classes.\n", grouped(count)));
  std::vector<std::string> names;
  std::size_t width = grouped(evaluator.scored()).size();
  for (std::size_t number = 0; number < count; ++number) {
    width = std::max(width, names.emplace_back(printable(evaluator.className(number), kLongestName)).size());
  }
  print(fmt::format("\nRows are labels, columns are predictions:\n{:>{}}", "", width));
  for (const std::string& name : names) print(fmt::format("  {:>{}}", name, width));
  for (std::size_t row = 0; row < count; ++row) {
    print(fmt::format("\n{:>{}}", names[row], width));
    for (std::size_t column = 0; column < count; ++column) {
      const auto cell = evaluator.confusion().find({row, column});
      print(fmt::format("  {:>{}}", cell == evaluator.confusion().end() ? "." : grouped(cell->second.count), width));
    }
  }
  print("\n\n");
}

void printEvaluation(const Evaluator& evaluator) {
  constexpr std::size_t kWorstShown = 10;
  const std::string scored = counted(evaluator.scored(), "record");
  const std::string output = ticked(evaluator.scoring().output);
  if (evaluator.scoring().task() == Task::Classes) {
    print(fmt::format("Accuracy of {}: {}, {} of {}\n", output, evaluator.accuracyText(), grouped(evaluator.correct()),
                      scored));
    printConfusion(evaluator);
  } else {
    const RegressionErrors errors = evaluator.errors();
    print(fmt::format("Error of {} over {}: mean absolute {:.6g}, root mean square {:.6g}, mean {:.6g}\n", output,
                      scored, errors.meanAbsolute, errors.rootMeanSquare, errors.mean));
  }
  std::vector<std::uint64_t> worst = evaluator.worst();
  worst.resize(std::min(worst.size(), kWorstShown));
  if (!worst.empty()) print(fmt::format("Worst first: records {}\n", fmt::join(worst, ", ")));
}

Result<Exit> runEvaluate(const EvaluateOptions& options) {
  std::optional<Task> task;
  if (options.task == "classes") task = Task::Classes;
  if (options.task == "regression") task = Task::Regression;
  if (!task && !options.task.empty()) return fail("--task is classes or regression, not {}", ticked(options.task));
  auto run = ModelRun::prepare(options.model, options.inputs);
  if (!run) return fail(run);
  if (run->request.records.empty()) return fail("there are no records to evaluate");
  run->request.label = options.label;

  Evaluation evaluation(options.output, task);
  const auto failed = run->run([&](std::vector<Prediction> batch) { return evaluation.take(std::move(batch)); }, true);
  const auto evaluator = failed.and_then([&](std::uint64_t) { return evaluation.finish(); });
  if (!evaluator) return fail(evaluator);
  const std::string unscored = fmt::format("no {} that can be compared with output {}", ticked(options.label),
                                           ticked(evaluator->scoring().output));
  if (evaluator->scored() == 0) return fail("the records have {}", unscored);
  if (options.inputs.json) {
    JsonWriter json;
    writeEvaluation(json, *evaluator);
    printJson(json);
  } else {
    printEvaluation(*evaluator);
  }
  if (const std::uint64_t outside = evaluator->outsideConfusion(); outside > 0) {
    printWarning(fmt::format("the confusion matrix has the first {} classes, and leaves out {}",
                             grouped(Evaluator::kMostClasses), counted(outside, "record")));
  }
  if (evaluator->unscored() > 0)
    printWarning(fmt::format("left out {} with {}", counted(evaluator->unscored(), "record"), unscored));
  const Exit exit = run->exitFor(*failed);
  return evaluator->unscored() > 0 ? Exit::Faults : exit;
}

}  // namespace

void addEvaluate(Command& program) {
  Command command = program.subcommand("evaluate", "Compare a model's predictions with the records' labels");
  const auto options = std::make_shared<EvaluateOptions>();
  options->inputs.addTo(command);
  options->inputs.addSelectionTo(command);
  options->model.addRunningTo(command);
  command.option("--label", "KEY", options->label, "The feature with the true class or value", Need::Required);
  command.option("--output", "NAME", options->output, "The output to score; by default the likeliest");
  command.option("--task", "TASK", options->task, "classes or regression; by default told from the first records");
  command.onRun([options] { return runEvaluate(*options); });
}

}  // namespace rs
