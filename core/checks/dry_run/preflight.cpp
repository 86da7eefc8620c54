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

struct FeedSums {
  Flags flags;
  std::uint64_t records = 0;
};

Result<FeedSums> tryFeeding(const Dataset& dataset, const RecordSet& records, const RunPlan& plan,
                            const ScanOptions& options) {
  FeedSums sums;
  const auto tryPiece = [&](Piece& piece) -> Delivery {
    const auto own = std::make_shared<FeedSums>();
    Example example;
    SpecJudge judge(plan.signature.parsing.spec);
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      ++own->records;
      example.parse(record.payload);
      bool rejected = plan.signature.recordInput() != nullptr && !judge.accepts(record.payload);
      for (const Binding& binding : plan.bindings) {
        if (!takesFeature(binding)) continue;
        const auto fed = feedOf(binding, example, plan.readings);
        if (!fed)
          own->flags.raise(kUnfit, binding.input.name, record.number, [&] { return printable(fed.error().message); });
        if (fed && fed->cut) own->flags.raise(kCut, binding.input.name, record.number);
        rejected |= !fed;
      }
      if (rejected) own->flags.raise(kRejected, "", record.number);
    });
    return [&sums, own] {
      sums.flags.merge(own->flags, 0);
      sums.records += own->records;
    };
  };
  return scan(dataset, records, tryPiece, options).map([&] { return std::move(sums); });
}

void reportUnbound(const Binding& binding, const RecordSet& records, DryRun& run) {
  const Port& input = binding.input;
  // The data is not at fault for a setting, nor for having several features that fit.
  const bool lacking = input.shape != Shape() && binding.candidates.empty();
  run.rows.push_back({input.name, portTypeText(input), binding.reason});
  Finding finding{.rule = "spec-mismatch",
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
              {.rule = "spec-mismatch",
               .severity = Severity::Error,
               .message = fmt::format("{} does not fit the model's input {} in {} of {}. {}", quoteName(binding.from),
                                      input, grouped(count), counted(run.records, "record"), firstFlaggedText(unfit)),
               .effect = "These records get no prediction.",
               .fix = "Mend or leave out these records, or bind the input to another feature."}));
  }
  if (const FlaggedRecords& cut = flags.of(kCut, binding.input.name); cut.tally.count > 0) {
    run.findings.push_back(
        about(binding.from, cut,
              {.rule = "odd-length",
               .message = fmt::format("{} is longer than the model's input {} in {}.", quoteName(binding.from), input,
                                      counted(cut.tally.count, "record")),
               .effect = "The model sees only the start of the text.",
               .fix = "Split the text, if its end matters."}));
  }
}

Finding defaultedFinding(const DryRun& run) {
  const FlaggedRecords& odd = run.defaulted;
  return {.rule = "spec-mismatch",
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

Result<DryRun> preflight(const Dataset& dataset, const RecordSet& records, const RunPlan& plan,
                         const ScanOptions& options) {
  const bool parses = std::ranges::any_of(plan.bindings, [&](const Binding& binding) {
    return binding.source == Binding::Source::Record && binding.input.name == plan.signature.parsing.input;
  });
  auto run = parses ? dryRun(dataset, records, plan.signature.parsing.spec, {options, "The model"}) : DryRun();
  if (!run) return run;
  if (run->defaulted.tally.count > 0 && !run->spec.features.empty()) run->findings.push_back(defaultedFinding(*run));

  FeedSums sums;
  if (!parses || std::ranges::any_of(plan.bindings, takesFeature)) {
    auto tried = tryFeeding(dataset, records, plan, options);
    if (!tried) return fail(tried);
    sums = std::move(*tried);
    run->records = sums.records;
    run->rejected = sums.flags.of(kRejected, "").tally.count;
    run->complete = !options.stop.stop_requested();
  }
  for (const Binding& binding : plan.bindings) {
    if (binding.source == Binding::Source::Unbound) reportUnbound(binding, records, *run);
    const bool sparseLayout =
        binding.input.part == Port::Part::SparseIndices || binding.input.part == Port::Part::SparseShape;
    if (takesFeature(binding) && !sparseLayout) reportFed(binding, sums.flags, *run);
    if (binding.source == Binding::Source::Record && !parses) {
      run->rows.push_back({binding.input.name, "a serialized record", "not judged: no parse op was found"});
      addUnjudged(
          *run, std::array{Unjudged{"what the model does with the records in input " + quoteName(binding.input.name)}});
    }
  }
  if (!parses) addUnjudged(*run, plan.signature.parsing.spec.unjudged);
  std::ranges::move(modelFindings(plan, options.stop), std::back_inserter(run->findings));
  return run;
}

}  // namespace rs
