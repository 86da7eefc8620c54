#include "core/checks/dry_run/preflight.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/model/description.h"

namespace rs {
namespace {

constexpr std::string_view kUnfit = "unfit";
constexpr std::string_view kCut = "cut";
constexpr std::string_view kRejected = "rejected";

bool takesFeature(const Binding& binding) {
  return binding.source == Binding::Source::Feature;
}

void reportUnbound(const Binding& binding, const RecordSet& records, DryRun& run) {
  const Port& input = binding.input;
  // The data is not at fault for a setting, nor for having several features that fit.
  const bool lacking = input.shape != Shape() && binding.candidates.empty();
  run.rows.push_back({input.name, portTypeText(input), binding.reason});
  Finding finding{.rule = Rule::SpecMismatch,
                  .severity = lacking ? Severity::Error : Severity::Note,
                  .message = fmt::format("Nothing is fed to the model's input {} ({}): {}.", quoteName(input.name),
                                         portTypeText(input), binding.reason),
                  .effect = "The model cannot run without it.",
                  .fix = "Bind it to a feature, or give it a constant.",
                  .feature = input.name};
  if (lacking) {
    finding.count = run.rejected = run.rows.back().count = run.records;
    finding.records = run.rows.back().records = records;
  }
  run.findings.push_back(std::move(finding));
}

void reportFed(const Binding& binding, const Flags& flags, DryRun& run) {
  const std::string input = fmt::format("{} ({})", quoteName(binding.input.name), portTypeText(binding.input));
  const FlaggedRecords& unfit = flags.of(kUnfit, binding.input.name);
  const std::uint64_t count = unfit.tally.count;
  run.rows.push_back({binding.from, "for input " + input,
                      count == 0 ? "fits" : fmt::format("does not fit in {}", counted(count, "record")), count,
                      unfit.records});
  if (count > 0) {
    run.findings.push_back(
        about(binding.from, unfit,
              {.rule = Rule::SpecMismatch,
               .severity = Severity::Error,
               .message = fmt::format("{} does not fit the model's input {} in {} of {}. {}", quoteName(binding.from),
                                      input, grouped(count), counted(run.records, "record"), firstFlaggedText(unfit)),
               .effect = "These records get no prediction.",
               .fix = "Mend or leave out these records, or bind the input to another feature."}));
  }
  if (const FlaggedRecords& cut = flags.of(kCut, binding.input.name); cut.tally.count > 0) {
    run.findings.push_back(
        about(binding.from, cut,
              {.rule = Rule::OddLength,
               .message = fmt::format("{} is longer than the model's input {} in {}.", quoteName(binding.from), input,
                                      counted(cut.tally.count, "record")),
               .effect = "The model sees only the start of the text.",
               .fix = "Split the text, if its end matters."}));
  }
}

Finding defaultedFinding(const DryRun& run) {
  const FlaggedRecords& odd = run.defaulted;
  return {.rule = Rule::SpecMismatch,
          .severity = Severity::Warning,
          .message = fmt::format("{} of {} {} none of the features that the model parses, such as {}.",
                                 grouped(odd.tally.count), counted(run.records, "record"),
                                 odd.tally.count == 1 ? "has" : "have", quoteName(run.spec.features.front().key)),
          .effect = "No error is raised: every feature takes its default or is empty, so the predictions mean nothing.",
          .fix = "Check that this is the data that the model was made for, and how its keys are spelt.",
          .count = odd.tally.count,
          .records = odd.records};
}

}  // namespace

/// Tries each record on the model's tensor inputs.
class FeedAccumulator final : public Accumulator {
 public:
  explicit FeedAccumulator(std::shared_ptr<const RunPlan> plan) : plan_(std::move(plan)) {}

  [[nodiscard]] std::unique_ptr<Accumulator> fork() const override { return std::make_unique<FeedAccumulator>(plan_); }

  void begin(const PieceInfo& piece) override {
    flags.begin(piece);
    if (std::ranges::any_of(plan_->bindings, takesFeature)) judge_.emplace(plan_->signature.parsing.spec);
  }

  void add(const SoundRecord& record) override {
    ++records;
    if (!judge_) return;
    example_.parse(record.payload);
    bool rejected = plan_->signature.recordInput() != nullptr && !judge_->accepts(record.stored());
    for (const Binding& binding : plan_->bindings) {
      if (!takesFeature(binding)) continue;
      const auto fed = feedOf(binding, example_, plan_->readings);
      if (!fed) flags.raise(kUnfit, binding.input.name, record.id, [&] { return printable(fed.error().message); });
      if (fed && fed->cut) flags.raise(kCut, binding.input.name, record.id);
      rejected |= !fed;
    }
    if (rejected) flags.raise(kRejected, "", record.id);
  }

  [[nodiscard]] bool accepts(const Accumulator& other) const override {
    const RunPlan& theirs = *static_cast<const FeedAccumulator&>(other).plan_;
    return plan_->bindings == theirs.bindings && plan_->readings.agreesWith(theirs.readings);
  }

  void merge(Accumulator& other) override {
    flags.merge(static_cast<FeedAccumulator&>(other).flags);
    records += static_cast<FeedAccumulator&>(other).records;
  }

  FlagCounter flags;
  std::uint64_t records = 0;

 private:
  std::shared_ptr<const RunPlan> plan_;
  /// Unset if no input takes a feature.
  std::optional<SpecJudge> judge_;
  Example example_;
};

Preflight::Preflight(const Dataset& dataset, RunPlan plan)
    : plan_(std::make_shared<const RunPlan>(std::move(plan))), feeding_(std::make_shared<FeedAccumulator>(plan_)) {
  const Parsing& parsing = plan_->signature.parsing;
  const auto isParsed = [&](const Binding& binding) {
    return binding.source == Binding::Source::Record && binding.input.name == parsing.input;
  };
  if (std::ranges::any_of(plan_->bindings, isParsed))
    parsing_.emplace(dataset, parsing.spec, DryRunOptions{"The model"});
}

AccumulatorPtr Preflight::accumulator() const {
  return parsing_ ? groupOf({feeding_, parsing_->accumulator()}) : groupOf({feeding_});
}

DryRun Preflight::finish(const Dataset& dataset, const RecordSet& records, const std::stop_token& stop) const {
  const RunPlan& plan = *plan_;
  const Flags flags = feeding_->flags.finish(dataset);
  DryRun run = parsing_ ? parsing_->finish(dataset, records, stop)
                        : DryRun{.records = feeding_->records, .complete = !stop.stop_requested()};
  if (run.defaulted.tally.count > 0 && !run.spec.features.empty()) run.findings.push_back(defaultedFinding(run));
  if (std::ranges::any_of(plan.bindings, takesFeature)) run.rejected = flags.of(kRejected, "").tally.count;
  for (const Binding& binding : plan.bindings) {
    if (binding.source == Binding::Source::Unbound) reportUnbound(binding, records, run);
    const bool sparseLayout =
        binding.input.part == Port::Part::SparseIndices || binding.input.part == Port::Part::SparseShape;
    if (takesFeature(binding) && !sparseLayout) reportFed(binding, flags, run);
    if (binding.source == Binding::Source::Record && !parsing_) {
      run.rows.push_back({binding.input.name, "a serialized record", "not judged: no parse op was found"});
      addUnjudged(
          run, std::array{Unjudged{"what the model does with the records in input " + quoteName(binding.input.name)}});
    }
  }
  if (!parsing_) addUnjudged(run, plan.signature.parsing.spec.unjudged);
  std::ranges::move(modelFindings(plan, stop), std::back_inserter(run.findings));
  return run;
}

}  // namespace rs
