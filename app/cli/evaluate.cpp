#include "core/tasks/evaluate.h"

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct EvaluateOptions {
  Inputs inputs;
  ModelOptions model;
  std::string label;
  std::string output;
  std::string task;
};

void printConfusion(const Evaluator& evaluator) {
  constexpr std::size_t kMaxShown = 30;
  constexpr std::size_t kMaxNameLength = 10;
  const std::size_t count = evaluator.classCount();
  if (count > kMaxShown) return print(fmt::format("--json has the confusion matrix of {} classes.\n", grouped(count)));
  std::vector<std::string> names;
  std::size_t width = grouped(evaluator.scored()).size();
  for (std::size_t number = 0; number < count; ++number) {
    width = std::max(width, names.emplace_back(printable(evaluator.className(number), kMaxNameLength)).size());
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
  const std::string output = quoteName(evaluator.scoring().output);
  if (evaluator.scoring().task() == Task::Classes) {
    print(fmt::format("Accuracy of {}: {}, {} of {}\n", output, evaluator.accuracyText(), grouped(evaluator.correct()),
                      scored));
    if (evaluator.scoring().form == Scoring::Form::MultiLabel) {
      print("Records have several labels. One is right if all its classes are, at a threshold of 0.5.\n");
    } else {
      printConfusion(evaluator);
    }
  } else {
    const RegressionErrors errors = evaluator.errors();
    print(fmt::format("Error of {} over {}: mean absolute {:.6g}, root mean square {:.6g}, mean {:.6g}\n", output,
                      scored, errors.meanAbsolute, errors.rootMeanSquare, errors.mean));
  }
  std::vector<std::uint64_t> worst = evaluator.worst();
  worst.resize(std::min(worst.size(), kWorstShown));
  if (!worst.empty()) print(fmt::format("Worst first: records {}\n", fmt::join(worst, ", ")));
}

Result<Exit> evaluateAsAsked(const EvaluateOptions& options) {
  std::optional<Task> task;
  if (options.task == "classes") task = Task::Classes;
  if (options.task == "regression") task = Task::Regression;
  if (!task && !options.task.empty()) return fail("--task is classes or regression, not {}", quoteName(options.task));
  const auto tellTrial = [](const PixelTrial& trial) {
    printNote(fmt::format("pixels are fed as {}, {}. --pixel-range chooses another", pixelRangeText(trial.best),
                          trial.evidence));
  };
  const auto outcome = options.model.request(options.inputs).and_then([&](const PredictRequest& run) {
    return runEvaluate({run, {options.label, options.output, task}, tellTrial}, terminalContext());
  });
  if (!outcome) return fail(outcome);
  const Evaluator& evaluator = outcome->evaluator;
  const std::string unscored =
      fmt::format("no usable {} or output {}", quoteName(options.label), quoteName(evaluator.scoring().output));
  if (evaluator.scored() == 0) return fail("the records have {}", unscored);
  const std::optional<PixelRange>& range = outcome->pixelRange;
  if (options.inputs.json) {
    JsonWriter json;
    writeEvaluationMembers(options.inputs.begin(json), evaluator);
    if (range) json.key("pixel_range").list(std::array{range->low, range->high});
    printJson(json.endObject());
  } else {
    if (range) print(fmt::format("Pixel range: {}\n", pixelRangeText(*range)));
    printEvaluation(evaluator);
  }
  if (const std::uint64_t outside = evaluator.outsideConfusion(); outside > 0) {
    printWarning(fmt::format("the confusion matrix has the first {} classes, and leaves out {}",
                             grouped(Evaluator::kMaxClasses), counted(outside, "record")));
  }
  if (evaluator.unscored() > 0)
    printWarning(fmt::format("left out {} with {}", counted(evaluator.unscored(), "record"), unscored));
  if (evaluator.notANumber() > 0)
    printWarning(fmt::format("the output is NaN for {}, counted as wrong", counted(evaluator.notANumber(), "record")));
  const Exit exit = exitFor(outcome->run);
  return evaluator.unscored() + evaluator.notANumber() > 0 ? Exit::Faults : exit;
}

}  // namespace

void addEvaluate(Command& program) {
  Command command = program.subcommand("evaluate", "Compare a model's predictions with the records' labels");
  const auto options = std::make_shared<EvaluateOptions>();
  options->inputs.addAllTo(command);
  options->model.addRunningTo(command);
  command.option("--label", "KEY", options->label, "The feature with the true class or value", Need::Required);
  command.option("--output", "NAME", options->output, "The output to score; by default the likeliest");
  command.option("--task", "TASK", options->task, "classes or regression; by default told from the outputs and labels");
  command.onRun([options] { return evaluateAsAsked(*options); });
}

}  // namespace rs
