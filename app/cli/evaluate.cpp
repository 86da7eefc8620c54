#include "core/tasks/evaluate.h"

#include <algorithm>

#include <absl/strings/numbers.h>

#include "app/cli/commands.h"
#include "app/cli/group_options.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/checks/finding.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

struct EvaluateOptions {
  Inputs inputs;
  ModelOptions model;
  std::string label;
  std::string output;
  std::string task;
  std::optional<std::string> threshold;
  GroupOptions slicing;
  std::string against;
};

std::string shareText(const std::optional<double>& share) {
  return share ? percentText(*share) : "-";
}

void printClassFigures(const Evaluator& evaluator) {
  constexpr std::size_t kMaxShown = 100;
  std::vector<std::vector<std::string>> rows{{"class", "records", "precision", "recall", "F1"}};
  for (std::size_t number = 0; const ClassFigures& each : evaluator.classFigures())
    rows.push_back({printable(evaluator.className(number++), 40), grouped(each.support), shareText(each.precision()),
                    shareText(each.recall()), shareText(each.f1())});
  if (rows.size() <= kMaxShown) printTable(rows, 1);
  if (const auto area = areaUnderRoc(evaluator.curve().points()))
    print(fmt::format("\nArea under the ROC curve: {:.4f}\n", *area));
}

void printSlices(const Slices& slices) {
  const bool classes = slices.task == Task::Classes;
  const auto text = [&](double value) { return classes ? shareText(value) : roughNumber(value); };
  std::vector rows(1, keyCells(slices.groups, nullptr));
  rows[0].insert(rows[0].end(), {"records", classes ? "accuracy" : "mean absolute error", "95% interval"});
  if (!slices.figures[1].empty()) rows[0].emplace_back("other model");
  for (const std::size_t place : slices.worstFirst()) {
    const SliceFigure& figure = slices.figures[0][place];
    std::vector<std::string>& row = rows.emplace_back(keyCells(slices.groups, &slices.groups.groups[place]));
    row.insert(row.end(), {grouped(figure.records), text(figure.value), text(figure.low) + " to " + text(figure.high)});
    if (!slices.figures[1].empty())
      row.push_back(slices.figures[1][place].records > 0 ? text(slices.figures[1][place].value) : "-");
  }
  print("\nSlices, with the surely worst first:\n");
  printTable(rows, slices.groups.grouping.by.size());
}

void writeComparisons(JsonWriter& json, const EvaluateOutcome& outcome) {
  const bool classes = outcome.evaluator.scoring().task() == Task::Classes;
  const char* const name = classes ? "accuracy" : "mean_absolute_error";
  if (const auto& slices = outcome.slices) {
    json.key("slices").beginList();
    for (std::size_t place = 0; place < slices->figures[0].size(); ++place) {
      const SliceFigure& figure = slices->figures[0][place];
      beginGroup(json, slices->groups.groups[place]).field("records", figure.records).field(name, figure.value);
      json.key("interval").list(std::array{figure.low, figure.high});
      if (outcome.against && slices->figures[1][place].records > 0)
        json.field("against", slices->figures[1][place].value);
      json.endObject();
    }
    json.endList();
  }
  if (!outcome.against) return;
  json.key("against").beginObject().field(
      name, classes ? outcome.against->accuracy() : outcome.against->errors().meanAbsolute);
  json.field("scored", outcome.against->scored()).field("count", outcome.disagreements.size());
  json.key("records").list(outcome.disagreements.first(SIZE_MAX)).endObject();
}

void printComparisons(const EvaluateOutcome& outcome) {
  if (const auto& other = outcome.against; other && other->scored() > 0) {
    const bool classes = other->scoring().task() == Task::Classes;
    print(fmt::format(
        "\nThe other model has {} over {}. They disagree on {}{}\n",
        classes ? "an accuracy of " + other->accuracyText()
                : "a mean absolute error of " + roughNumber(other->errors().meanAbsolute),
        counted(other->scored(), "record"), grouped(outcome.disagreements.size()),
        outcome.disagreements.empty() ? "." : ": " + recordsText(outcome.disagreements, outcome.disagreements.size())));
  }
  if (outcome.slices) printSlices(*outcome.slices);
}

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
      print(evaluator.baselineText(quoteName(evaluator.className(evaluator.commonestClass().value_or(0)))) + '\n');
      printConfusion(evaluator);
      printClassFigures(evaluator);
    }
  } else {
    const RegressionErrors errors = evaluator.errors();
    print(fmt::format("Error of {} over {}: mean absolute {:.6g}, root mean square {:.6g}, mean {:.6g}\n", output,
                      scored, errors.meanAbsolute, errors.rootMeanSquare, errors.mean));
    print(evaluator.baselineText("") + '\n');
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
  ScoringChoice scoring{options.label, options.output, task};
  if (options.threshold && !(absl::SimpleAtod(*options.threshold, &scoring.threshold.emplace()) &&
                             scoring.threshold >= 0 && scoring.threshold <= 1))
    return fail("--threshold is a probability from 0 to 1, not {}", quoteName(*options.threshold));
  ModelOptions other = options.model;
  other.path = options.against;
  const auto against = other.path.empty() ? Result<std::optional<ModelRequest>>() : other.openIfNamed();
  if (!against) return fail("--against: {}", against.error().message);
  const auto outcome = options.model.request(options.inputs).and_then([&](const PredictRequest& run) {
    return runEvaluate({run, scoring, tellTrial, options.slicing.keys(), *against}, terminalContext());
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
    writeComparisons(json, *outcome);
    printJson(json.endObject());
  } else {
    if (range) print(fmt::format("Pixel range: {}\n", pixelRangeText(*range)));
    printEvaluation(evaluator);
    printComparisons(*outcome);
  }
  for (const std::string& caveat : outcome->slices ? outcome->slices->groups.caveats() : std::vector<std::string>())
    printWarning(caveat);
  if (outcome->against && outcome->against->rejected() > 0)
    printWarning("the other model rejected " + counted(outcome->against->rejected(), "record"));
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
  command.option("--label", "EXPR", options->label, "The true class or value; a test that holds is class 1",
                 Need::Required);
  command.option("--output", "NAME", options->output, "The output to score; by default the likeliest");
  command.option("--task", "TASK", options->task, "classes or regression; by default told from the outputs and labels");
  command.option("--threshold", "P", options->threshold, "Of two classes, predict class 1 over this probability");
  options->slicing.addTo(command, "Also score each slice of the records by this");
  command.option("--against", "MODEL", options->against,
                 "Also run this model, fed alike, and list where they disagree");
  command.onRun([options] { return evaluateAsAsked(*options); });
}

}  // namespace rs
