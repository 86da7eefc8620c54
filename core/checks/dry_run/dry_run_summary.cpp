// A dry run's verdict in words, with what it leaves out.
#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/checks/dry_run/dry_run.h"

namespace rs {
namespace {

std::string rejectionText(const DryRun& run, std::string_view subject, const std::string& tried) {
  const auto worst = std::ranges::max_element(run.rows, {}, &SpecRow::count);
  std::string cause;
  if (worst != run.rows.end() && worst->count > 0) {
    cause = (worst->count >= run.rejected ? " because of " : ", most often because of ") +
            quoteName(printable(worst->key, 60));
  }
  return fmt::format("{} would reject {}{} of {}{}.", subject,
                     run.unjudged.empty() || run.rejected == run.records ? "" : "at least ", grouped(run.rejected),
                     tried, cause);
}

std::string acceptanceText(const DryRun& run, std::string_view subject, const std::string& tried) {
  const bool misreads = std::ranges::any_of(run.findings, [](const Finding& finding) {
    return finding.rule == Rule::SpecMismatch && finding.severity != Severity::Note;
  });
  std::string caveat = misreads ? ", but misread some" : "";
  if (const std::uint64_t bare = run.defaulted.tally.count; bare > 0)
    caveat = fmt::format(", but {} none of these keys", counted(bare, "has", "have"));
  return fmt::format("{} would accept {} {}{}{}.", subject, run.records == 1 ? "the" : "all", tried,
                     run.unjudged.empty() ? "" : " as far as was judged", caveat);
}

}  // namespace

void addUnjudged(DryRun& run, std::span<const Unjudged> parts) {
  std::map<std::optional<std::string>, std::vector<std::string>> byFeature;
  for (const Unjudged& each : parts) {
    run.unjudged.push_back(each);
    byFeature[each.feature].push_back(each.part);
  }
  for (const auto& [feature, names] : byFeature) {
    run.findings.push_back({.rule = Rule::NotJudged,
                            .message = fmt::format("Not judged: {}.", fmt::join(names, "; ")),
                            .effect = "Records that pass everything else may still fail there.",
                            .fix = "Run the parser, the model or the validator itself on these records to be sure.",
                            .feature = feature});
  }
}

std::string dryRunSummary(const DryRun& run, std::string_view subject) {
  const std::string tried = counted(run.records, "undamaged record");
  std::string text = "There is no undamaged record to try it on.";
  if (run.records > 0) text = (run.rejected > 0 ? rejectionText : acceptanceText)(run, subject, tried);
  if (const auto broken = std::ranges::count(run.findings, Rule::SchemaViolation, &Finding::rule); broken > 0)
    text += fmt::format(" {} the schema.", counted(broken, "feature breaks", "features break"));
  if (!run.unjudged.empty()) {
    constexpr std::size_t kMaxNamed = 3;
    std::vector<std::string> names;
    for (const Unjudged& each : std::span(run.unjudged).first(std::min(kMaxNamed, run.unjudged.size())))
      names.push_back(each.part);
    if (run.unjudged.size() > kMaxNamed)
      names.push_back(fmt::format("and {} more in the findings", grouped(run.unjudged.size() - kMaxNamed)));
    text += fmt::format(" Not judged: {}.", fmt::join(names, "; "));
  }
  return run.complete ? text : text + " Partial: the rest were not tried.";
}

}  // namespace rs
